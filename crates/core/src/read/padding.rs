//! Accounting for the bytes that writers put between a file's parts.

use super::{Input, Reader};
use crate::{Result, Span};

impl Input<'_> {
    /// Claims the gaps so far that hold one byte repeated, or the text that tools pad with.
    pub(crate) fn claim_padding(self) -> Result<()> {
        const LONGEST: u64 = 1 << 20;
        let gaps = self.trace.gaps(Span::new(0, self.source.size()));
        self.trace.group("padding", || {
            for gap in gaps.into_iter().filter(|gap| gap.len <= LONGEST) {
                let bytes = self.source.read(gap)?;
                let is_text =
                    bytes.iter().zip(b"This is padding").all(|(found, text)| found == text);
                if is_text || bytes.iter().all(|&byte| byte == bytes[0]) {
                    self.trace.bulk("padding", gap);
                }
            }
            Ok(())
        })
    }
}

impl Reader<'_> {
    /// Claims the gaps in `span` that hold a converter's text or blanks, and puts the open group
    /// in order.
    #[inline(always)]
    pub(crate) fn claim_padding(&self, span: Span) {
        #[cold]
        fn claim(r: &Reader<'_>, span: Span) {
            let gaps = r.trace.gaps(span).into_iter();
            for gap in gaps.filter(|&gap| is_text_then_blank(r.within(gap).rest())) {
                r.trace.bulk("padding", gap);
            }
            r.trace.sort();
        }
        if self.trace.is_on() {
            claim(self, span);
        }
    }
}

fn is_text_then_blank(bytes: &[u8]) -> bool {
    let text = bytes.iter().take_while(|byte| matches!(byte, b' '..=b'~' | 0xa9)).count();
    let is_blank = |blank: u8| bytes[text..].iter().all(|&byte| byte == blank);
    text < 64 && (is_blank(0) || is_blank(0xff))
}
