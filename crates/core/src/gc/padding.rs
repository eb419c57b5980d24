use crate::read::Input;
use crate::{Result, Span};

/// Claims the gaps so far that hold one byte repeated, or the text that tools pad with.
pub(crate) fn claim_padding(input: Input<'_>) -> Result<()> {
    const LONGEST: u64 = 1 << 20;
    let gaps = input.trace.gaps(Span::new(0, input.source.size()));
    input.trace.group("padding", || {
        for gap in gaps.into_iter().filter(|gap| gap.len <= LONGEST) {
            let bytes = input.source.read(gap)?;
            let is_text = bytes.iter().zip(b"This is padding").all(|(found, text)| found == text);
            if is_text || bytes.iter().all(|&byte| byte == bytes[0]) {
                input.trace.bulk("padding", gap);
            }
        }
        Ok(())
    })
}
