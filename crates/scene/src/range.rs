use bytemuck::{Pod, Zeroable};
use hexcavate_core::Span;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A span of a file's decoded bytes, kept compact because every face and vertex has one.
/// A decoded file is at most 1 GiB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize, Deserialize, TS)]
#[repr(C)]
pub struct ByteRange {
    pub start: u32,
    pub len: u32,
}

impl ByteRange {
    pub const fn new(start: u32, len: u32) -> Self {
        Self { start, len }
    }

    /// The first byte that both ranges hold.
    pub fn first_shared(self, other: Self) -> Option<u32> {
        let first = self.start.max(other.start);
        (first < self.end().min(other.end())).then_some(first)
    }

    /// Which of some ranges, in ascending order and apart, share bytes with this one.
    pub fn run_of(self, sorted: &[Self]) -> std::ops::Range<usize> {
        let first = sorted.partition_point(|other| other.end() <= self.start);
        let count = sorted[first..].partition_point(|other| other.start < self.end());
        first..first + if self.len == 0 { 0 } else { count }
    }

    fn end(self) -> u32 {
        self.start.saturating_add(self.len)
    }
}

impl From<Span> for ByteRange {
    fn from(span: Span) -> Self {
        let [start, len] = [span.start, span.len].map(|n| u32::try_from(n).unwrap_or(u32::MAX));
        Self { start, len }
    }
}

impl From<ByteRange> for Span {
    fn from(range: ByteRange) -> Self {
        Self::new(range.start.into(), range.len.into())
    }
}
