#[cfg(any(feature = "j3d", feature = "ta"))]
pub(crate) mod write;

/// A run of bytes in a file, or in one [`Layer`](crate::Layer) of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Span {
    /// The offset of the first byte.
    pub start: u64,
    /// The number of bytes.
    pub len: u64,
}

impl Span {
    /// The `len` bytes at `start`.
    #[inline]
    pub const fn new(start: u64, len: u64) -> Self {
        Self { start, len }
    }

    /// The bytes from `start` up to `end`; empty if `end` comes first.
    #[inline]
    pub const fn between(start: u64, end: u64) -> Self {
        Self::new(start, end.saturating_sub(start))
    }

    /// The offset just past the last byte.
    #[inline]
    pub const fn end(self) -> u64 {
        self.start.saturating_add(self.len)
    }

    /// Whether the byte at `offset` is one of these.
    #[inline]
    pub const fn contains(self, offset: u64) -> bool {
        self.start <= offset && offset < self.end()
    }

    /// Both, and whatever lies between them.
    pub(crate) fn hull(self, other: Self) -> Self {
        Self::between(self.start.min(other.start), self.end().max(other.end()))
    }

    /// Whether the two have a byte in common.
    pub fn overlaps(self, other: Self) -> bool {
        self.start.max(other.start) < self.end().min(other.end())
    }
}
