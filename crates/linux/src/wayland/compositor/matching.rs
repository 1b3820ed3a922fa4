//! Which of the Shell's actors is which app's frame, when only their sizes can be compared.

/// The indices of each frame and actor that are known to be one window. `actors` are from front to
/// back, and `was` says whether two were matched the last time. Twins stay apart until the focus or
/// an earlier match tells them from each other.
pub(super) fn pairs<F, A>(
    frames: &[F],
    actors: &[A],
    fits: impl Fn(&F, &A) -> bool,
    was: impl Fn(&F, &A) -> bool,
    is_focused: impl Fn(&F) -> bool,
) -> Vec<(usize, usize)> {
    let all =
        (0..frames.len()).flat_map(|frame| (0..actors.len()).map(move |actor| (frame, actor)));
    let mut open: Vec<_> =
        all.filter(|&(frame, actor)| fits(&frames[frame], &actors[actor])).collect();
    let mut pairs = Vec::new();
    loop {
        let is_only = |&&(frame, _): &&(usize, usize)| {
            let candidates = || open.iter().filter(move |other| other.0 == frame);
            // Of two frames that fit nothing else, one has no actor yet.
            let has_rival = |actor| {
                let is_rival = |other: usize| open.iter().all(|it| it.0 != other || it.1 == actor);
                open.iter().any(|other| other.1 == actor && other.0 != frame && is_rival(other.0))
            };
            candidates().count() == 1 && !candidates().any(|&(_, actor)| has_rival(actor))
        };
        let known = (open.iter().find(|&&(frame, actor)| was(&frames[frame], &actors[actor])))
            .or_else(|| open.iter().find(is_only))
            .or_else(|| open.iter().find(|&&(frame, _)| is_focused(&frames[frame])));
        let Some(&(frame, actor)) = known else { return pairs };
        pairs.push((frame, actor));
        open.retain(|other| other.0 != frame && other.1 != actor);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Frames and actors are their widths, and a negative frame has the focus.
    fn by_width(frames: &[i32], actors: &[i32]) -> Vec<(usize, usize)> {
        let mut pairs = pairs(frames, actors, |f, a| f.abs() == *a, |_, _| false, |f| *f < 0);
        pairs.sort_unstable();
        pairs
    }

    #[test]
    fn a_size_that_only_one_window_has_is_enough() {
        assert_eq!(by_width(&[300, 400], &[400, 999, 300]), [(0, 2), (1, 0)]);
    }

    #[test]
    fn of_two_twins_the_one_with_the_focus_is_in_front() {
        assert_eq!(by_width(&[300, -300], &[300, 300]), [(0, 1), (1, 0)]);
    }

    #[test]
    fn twins_that_nothing_tells_apart_are_not_guessed() {
        assert_eq!(by_width(&[300, 300, -400], &[400, 300, 300]), [(2, 0)]);
        assert_eq!(by_width(&[300], &[300, 300]), []);
        assert_eq!(by_width(&[300, 300], &[300]), []);
    }
}
