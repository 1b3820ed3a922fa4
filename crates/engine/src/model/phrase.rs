//! Joins the words that were read from pixels into the phrases that a person sees.

use desktop::{Rect, TextLine};

use crate::text::loose;

/// A space is narrower than this many letters, even in a terminal. The gaps of a menu bar are wider.
const WIDEST_SPACE: f64 = 1.6;

/// Words that stand side by side.
pub(crate) struct Phrase {
    words: Vec<TextLine>,
}

impl Phrase {
    pub fn text(&self) -> String {
        text_of(&self.words)
    }

    pub fn bounds(&self) -> Rect {
        bounds_of(&self.words)
    }

    /// Where it says `words`, at each place.
    pub fn find(&self, words: &str) -> Vec<Rect> {
        let (wanted, count) = (loose(words), self.words.len());
        let runs =
            (0..count).flat_map(|start| (start..count).map(move |end| &self.words[start..=end]));
        runs.filter(|run| loose(&text_of(run)) == wanted).map(bounds_of).collect()
    }

    fn is_continued_by(&self, word: &TextLine) -> bool {
        let letters = self.words.iter().chain([word]).map(|each| each.text.chars().count());
        let width = self.words.iter().chain([word]).map(|each| each.bounds.width());
        let letter = f64::from(width.sum::<i32>()) / letters.sum::<usize>() as f64;
        let bounds = self.bounds();
        bounds.is_level_with(word.bounds)
            && bounds.distance_to(word.bounds) <= WIDEST_SPACE * letter
    }
}

/// The phrases of `words`, row by row.
pub(crate) fn phrases(mut words: Vec<TextLine>) -> Vec<Phrase> {
    words.sort_by_key(|word| word.bounds.left);
    let mut phrases: Vec<Phrase> = Vec::new();
    for word in words {
        match phrases.iter_mut().find(|phrase| phrase.is_continued_by(&word)) {
            Some(phrase) => phrase.words.push(word),
            None => phrases.push(Phrase { words: vec![word] }),
        }
    }
    // Hebrew and Arabic start on the right.
    let runs_left = |word: &TextLine| word.text.starts_with(|c| matches!(c, '\u{590}'..='\u{8FF}'));
    phrases
        .iter_mut()
        .filter(|it| it.words.iter().all(runs_left))
        .for_each(|it| it.words.reverse());
    phrases.sort_by_key(|phrase| phrase.bounds().centre().y);
    for row in phrases.chunk_by_mut(|a, b| a.bounds().is_level_with(b.bounds())) {
        row.sort_by_key(|phrase| phrase.bounds().left);
    }
    phrases
}

fn text_of(words: &[TextLine]) -> String {
    // Engines make a word of each Chinese or Japanese character.
    let is_unspaced = |c| matches!(c, '\u{3000}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{FF00}'..='\u{FFEF}');
    words.iter().fold(String::new(), |text, word| {
        let is_joined =
            text.is_empty() || text.ends_with(is_unspaced) && word.text.starts_with(is_unspaced);
        text + if is_joined { "" } else { " " } + &word.text
    })
}

fn bounds_of(words: &[TextLine]) -> Rect {
    words.iter().map(|word| word.bounds).reduce(Rect::union).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter is 7 pixels wide.
    fn read(words: &[(&str, i32, i32)]) -> Vec<Phrase> {
        let word = |&(text, left, top): &(&str, i32, i32)| TextLine {
            text: text.into(),
            bounds: Rect::sized(left, top, 7 * text.chars().count() as i32, 14),
        };
        phrases(words.iter().map(word).collect())
    }

    fn texts(words: &[(&str, i32, i32)]) -> Vec<String> {
        read(words).iter().map(Phrase::text).collect()
    }

    #[test]
    fn a_menu_bar_comes_apart_and_its_items_do_not() {
        let words = [("File", 0, 0), ("Edit", 41, 0), ("Save", 0, 30), ("As", 32, 30)];
        assert_eq!(texts(&words), ["File", "Edit", "Save As"]);
        assert_eq!(read(&words)[2].find("as"), [Rect::sized(32, 30, 14, 14)]);
    }

    #[test]
    fn a_form_is_read_row_by_row() {
        let columns = [("City", 0, 2), ("Zip", 0, 30), ("Oslo", 90, 0), ("01", 90, 31)];
        assert_eq!(texts(&columns), ["City", "Oslo", "Zip", "01"]);
    }

    #[test]
    fn other_scripts_keep_their_spacing_and_direction() {
        assert_eq!(texts(&[("AI", 0, 0), ("控", 18, 0), ("制", 26, 0)]), ["AI 控制"]);
        assert_eq!(texts(&[("בשם", 0, 0), ("שמור", 25, 0)]), ["שמור בשם"]);
    }
}
