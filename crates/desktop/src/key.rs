//! Keys, by what they mean.

/// A key of the keyboard. Modifiers without a side are the left ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "a key is what its name says")]
pub enum Key {
    /// The key that carries this character in a shortcut, in lower case. Latin letters and digits
    /// work under every layout. For any other character, the back end adds the modifiers that the
    /// layout needs to reach it.
    Character(char),
    /// F1 to F24.
    Function(u8),
    /// A digit of the number pad.
    Numpad(u8),
    /// A Win32 virtual-key code with no counterpart here, such as an input method's keys.
    Virtual(u8),

    Control,
    RightControl,
    Shift,
    RightShift,
    Alt,
    RightAlt,
    /// The Windows, Super or Command key.
    Meta,
    RightMeta,

    Enter,
    Escape,
    Tab,
    Space,
    Backspace,
    Delete,
    Insert,
    Home,
    End,
    PageUp,
    PageDown,
    Left,
    Up,
    Right,
    Down,
    CapsLock,
    NumLock,
    ScrollLock,
    PrintScreen,
    Pause,
    ContextMenu,

    NumpadAdd,
    NumpadSubtract,
    NumpadMultiply,
    NumpadDivide,
    NumpadDecimal,
    NumpadSeparator,

    VolumeMute,
    VolumeDown,
    VolumeUp,
    MediaNext,
    MediaPrevious,
    MediaStop,
    MediaPlayPause,
    BrowserBack,
    BrowserForward,
    BrowserRefresh,
    BrowserStop,
    BrowserSearch,
    BrowserFavorites,
    BrowserHome,
}

impl Key {
    /// Whether it changes the meaning of other keys while it is held.
    pub fn is_modifier(self) -> bool {
        matches!(
            self,
            Self::Control
                | Self::RightControl
                | Self::Shift
                | Self::RightShift
                | Self::Alt
                | Self::RightAlt
                | Self::Meta
                | Self::RightMeta
        )
    }
}
