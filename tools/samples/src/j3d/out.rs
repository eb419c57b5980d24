//! Big-endian blocks, and the file around them.

const FILLER: &[u8] = b"This is padding data to alignment";

#[derive(Default)]
pub(crate) struct Out(pub(crate) Vec<u8>);

impl Out {
    pub(crate) fn block(tag: &str) -> Self {
        Self([tag.as_bytes(), &[0; 4]].concat())
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend(bytes);
        self
    }

    /// `count` bytes that mean nothing.
    pub(crate) fn pad(&mut self, count: usize) -> &mut Self {
        self.bytes(&vec![0xff; count])
    }

    pub(crate) fn u16(&mut self, value: usize) -> &mut Self {
        self.bytes(&u16::try_from(value).expect("a count or index fits 16 bits").to_be_bytes())
    }

    pub(crate) fn u32(&mut self, value: usize) -> &mut Self {
        self.bytes(&(value as u32).to_be_bytes())
    }

    pub(crate) fn i16s(&mut self, values: &[i16]) -> &mut Self {
        self.0.extend(values.iter().flat_map(|value| value.to_be_bytes()));
        self
    }

    pub(crate) fn f32s(&mut self, values: &[f32]) -> &mut Self {
        self.0.extend(values.iter().flat_map(|value| value.to_be_bytes()));
        self
    }

    /// Leaves room for `count` offsets, and returns the place of the first.
    pub(crate) fn offsets(&mut self, count: usize) -> usize {
        self.bytes(&vec![0; 4 * count]).0.len() - 4 * count
    }

    pub(crate) fn set(&mut self, at: usize, value: usize) {
        self.0[at..at + 4].copy_from_slice(&(value as u32).to_be_bytes());
    }

    pub(crate) fn align(&mut self, to: usize) -> &mut Self {
        self.bytes(&FILLER[..self.0.len().next_multiple_of(to) - self.0.len()])
    }

    /// Starts a table, and points the offset at `at` to it.
    pub(crate) fn table(&mut self, at: usize, alignment: usize) -> &mut Self {
        let start = self.align(alignment).0.len();
        self.set(at, start);
        self
    }

    pub(crate) fn counting(&mut self, count: usize) -> &mut Self {
        (0..count).fold(self, Self::u16)
    }

    pub(crate) fn names<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> &mut Self {
        let names: Vec<_> =
            names.into_iter().map(|name| encoding_rs::SHIFT_JIS.encode(name).0).collect();
        self.u16(names.len()).pad(2);
        let mut offset = 4 + 4 * names.len();
        for name in &names {
            let hash = name.iter().fold(0, |hash, &byte| (3 * hash + usize::from(byte)) & 0xffff);
            self.u16(hash).u16(offset);
            offset += name.len() + 1;
        }
        names.iter().fold(self, |out, name| out.bytes(name).bytes(&[0]))
    }

    pub(crate) fn finish(&mut self) -> Vec<u8> {
        let size = self.align(32).0.len();
        self.set(4, size);
        std::mem::take(&mut self.0)
    }
}

/// `magic` is the family and the kind.
pub(crate) fn file(magic: &str, blocks: &[Vec<u8>]) -> Vec<u8> {
    let body = blocks.concat();
    let mut out = Out(magic.into());
    out.u32(0x20 + body.len()).u32(blocks.len());
    out.bytes(if magic.starts_with("J3D2") { b"SVR3" } else { &[0xff; 4] }).pad(12).bytes(&body);
    out.0
}

/// Distinct values, in the order in which they first came.
#[derive(Default)]
pub(crate) struct Pool {
    pub(crate) bytes: Vec<u8>,
    places: std::collections::HashMap<Vec<u8>, usize>,
}

impl Pool {
    pub(crate) fn index_of(&mut self, value: &[u8]) -> usize {
        if let Some(&index) = self.places.get(value) {
            return index;
        }
        self.bytes.extend(value);
        self.places.insert(value.to_vec(), self.places.len());
        self.places.len() - 1
    }

    pub(crate) fn len(&self) -> usize {
        self.places.len()
    }
}
