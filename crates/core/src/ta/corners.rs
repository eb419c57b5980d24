use std::fmt;
use std::ops::Deref;

const MOST_INLINE: usize = 4;

/// The vertex indices of a [`Primitive`](super::Primitive), which read as a `[u16]`.
#[derive(Clone, PartialEq, Eq)]
pub struct Corners(Storage);

/// Nearly every face is a quad, and allocating for each would cost more than reading it.
#[derive(Clone, PartialEq, Eq)]
enum Storage {
    Inline { len: usize, indices: [u16; MOST_INLINE] },
    Heap(Box<[u16]>),
}

impl Corners {
    #[inline(always)]
    pub(super) fn from_le_bytes(bytes: &[u8]) -> Self {
        let stored = bytes.as_chunks().0;
        if let Ok(quad) = <[_; MOST_INLINE]>::try_from(stored) {
            return Self(Storage::Inline {
                len: MOST_INLINE,
                indices: quad.map(u16::from_le_bytes),
            });
        } else if stored.len() > MOST_INLINE {
            return Self(Storage::Heap(stored.iter().copied().map(u16::from_le_bytes).collect()));
        }
        let index = |place: usize| stored.get(place).map_or(0, |&pair| u16::from_le_bytes(pair));
        let indices = std::array::from_fn(index);
        Self(Storage::Inline { len: stored.len(), indices })
    }
}

impl Deref for Corners {
    type Target = [u16];

    #[inline]
    fn deref(&self) -> &[u16] {
        match &self.0 {
            Storage::Inline { len, indices } => &indices[..*len],
            Storage::Heap(indices) => indices,
        }
    }
}

impl fmt::Debug for Corners {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
