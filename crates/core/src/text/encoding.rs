//! The one place where bytes become text, and text bytes.

use std::borrow::Cow;

use encoding_rs::Encoding;

/// How a text is stored.
///
/// ```
/// use hexcavate_core::TextEncoding;
///
/// let encoding = TextEncoding::of(b"Name=Gr\xf6\xdfe;");
/// assert_eq!(encoding.decode(b"Gr\xf6\xdfe"), "Größe");
/// assert_eq!(encoding.encode("é"), Some(vec![0xe9]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextEncoding(&'static Encoding);

impl TextEncoding {
    /// Also that of plain ASCII.
    pub const UTF_8: Self = Self(&encoding_rs::UTF_8_INIT);
    /// What Western Windows calls ANSI.
    pub const WINDOWS_1252: Self = Self(&encoding_rs::WINDOWS_1252_INIT);
    /// That of Nintendo's files.
    pub const SHIFT_JIS: Self = Self(&encoding_rs::SHIFT_JIS_INIT);

    /// By the byte-order mark, or else by the look of the text. `bytes` may be the start of a
    /// file, cut in the middle of a character.
    pub fn of(bytes: &[u8]) -> Self {
        match str::from_utf8(bytes) {
            Ok(_) => Self::UTF_8,
            Err(_) => Self::marked(bytes).unwrap_or_else(|| Self(beyond_ascii::guess(bytes))),
        }
    }

    /// The one that the byte-order mark at the start of `bytes` names.
    pub fn marked(bytes: &[u8]) -> Option<Self> {
        Encoding::for_bom(bytes).map(|(encoding, _)| Self(encoding))
    }

    pub(crate) fn labelled(label: &str) -> Option<Self> {
        Encoding::for_label_no_replacement(label.as_bytes()).map(Self)
    }

    /// Its name in the web's Encoding Standard, such as `windows-1252`.
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// The bytes that an ASCII letter takes: 2 in UTF-16, and otherwise 1.
    pub fn unit(self) -> usize {
        if self.0 == encoding_rs::UTF_16LE || self.0 == encoding_rs::UTF_16BE { 2 } else { 1 }
    }

    /// Decodes any part of a text. A byte-order mark stays, and what is invalid becomes U+FFFD.
    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        self.as_stored(bytes).map_or_else(|| beyond_ascii::decode(self.0, bytes).0, Cow::Borrowed)
    }

    /// Whether `bytes` are whole, valid characters.
    pub fn is_valid(self, bytes: &[u8]) -> bool {
        self.as_stored(bytes).is_some() || !beyond_ascii::decode(self.0, bytes).1
    }

    /// `None` if it has no way to write one of the letters.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        // The library writes no UTF-16.
        match self.unit() {
            2 if self.0 == encoding_rs::UTF_16LE => {
                Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect())
            }
            2 => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            _ if self.as_stored(text.as_bytes()).is_some() => Some(text.into()),
            _ => beyond_ascii::encode(self.0, text),
        }
    }

    /// A byte for each [`unit`](Self::unit), for finding line ends and the like: ASCII as it is, and
    /// 0xff for anything else in UTF-16.
    pub fn narrowed(self, bytes: &[u8]) -> Cow<'_, [u8]> {
        let low = usize::from(self.0 == encoding_rs::UTF_16BE);
        let narrow = |pair: &[u8]| match pair {
            [_, _] if pair[1 - low] == 0 && pair[low].is_ascii() => pair[low],
            _ => 0xff,
        };
        if self.unit() == 1 { bytes.into() } else { bytes.chunks(2).map(narrow).collect() }
    }

    /// Names on Western discs are sometimes Windows-1252, which is rarely valid Shift-JIS.
    pub(crate) fn or_western(self, name: &[u8]) -> Self {
        if self == Self::SHIFT_JIS && !self.is_valid(name) { Self::WINDOWS_1252 } else { self }
    }

    pub(crate) fn decode_name(self, name: &[u8]) -> String {
        self.or_western(name).decode(name).into_owned()
    }

    /// The same bytes, where they need no conversion.
    fn as_stored(self, bytes: &[u8]) -> Option<&str> {
        let is_plain = self == Self::UTF_8 || self.unit() == 1 && bytes.is_ascii();
        str::from_utf8(bytes).ok().filter(|_| is_plain)
    }

    /// Decodes a byte at a time, and tells `visit` how much of the text that many bytes gave.
    pub(super) fn decode_by_steps(self, bytes: &[u8], visit: &mut dyn FnMut(&str, usize)) {
        beyond_ascii::decode_by_steps(self.0, bytes, visit);
    }
}

/// Kept out of line, so that a browser fetches the libraries' tables only for text that needs them.
mod beyond_ascii {
    use std::borrow::Cow;

    use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
    use encoding_rs::{Encoding, SHIFT_JIS, WINDOWS_1252};

    #[inline(never)]
    pub(super) fn guess(bytes: &[u8]) -> &'static Encoding {
        const WEIGHED: usize = 16 << 10;
        let ascii = Encoding::ascii_valid_up_to(bytes);
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        // A character may be cut at the end, unless that is the only one there is to judge by.
        detector.feed(&bytes[..bytes.len().min(ascii + WEIGHED)], bytes.len() - ascii < 4);
        // It needs to be told where a short text is from, and these games are Western or Japanese.
        let from = |country: Option<&[u8]>| detector.guess(country, Utf8Detection::Allow);
        let is_western = from(Some(b"de")) == WINDOWS_1252 && from(None) != SHIFT_JIS;
        if is_western { WINDOWS_1252 } else { from(Some(b"jp")) }
    }

    /// Also says whether anything was invalid.
    #[inline(never)]
    pub(super) fn decode<'a>(encoding: &'static Encoding, bytes: &'a [u8]) -> (Cow<'a, str>, bool) {
        encoding.decode_without_bom_handling(bytes)
    }

    #[inline(never)]
    pub(super) fn encode(encoding: &'static Encoding, text: &str) -> Option<Vec<u8>> {
        let (bytes, _, lacks_letters) = encoding.encode(text);
        (!lacks_letters).then(|| bytes.into_owned())
    }

    #[inline(never)]
    pub(super) fn decode_by_steps(
        encoding: &'static Encoding,
        bytes: &[u8],
        visit: &mut dyn FnMut(&str, usize),
    ) {
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let mut letters = String::with_capacity(32);
        for (byte, taken) in bytes.iter().zip(1..) {
            letters.clear();
            let _ = decoder.decode_to_string(&[*byte], &mut letters, taken == bytes.len());
            visit(&letters, taken);
        }
    }
}
