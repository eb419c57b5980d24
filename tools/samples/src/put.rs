//! Little-endian output, with offsets filled in once their targets are placed.

pub(crate) trait Put {
    fn put_u16s(&mut self, values: &[u16]);
    fn put_u32(&mut self, value: u32);
    /// Appends lengths, counts or offsets, each as a `u32`.
    fn put_sizes(&mut self, values: impl IntoIterator<Item = usize>);
    /// Appends the text and a NUL. Characters up to U+00FF become one byte each.
    fn put_cstr(&mut self, text: &str);
    /// Appends zeros to be filled in later, and returns their offset.
    fn put_gap(&mut self, length: usize) -> usize;
    /// Overwrites the `u32` at `at`.
    fn set_size(&mut self, at: usize, value: usize);
    /// Makes the `u32` at `at` point to whatever is appended next.
    fn point_here(&mut self, at: usize);
}

fn word(value: usize) -> [u8; 4] {
    u32::try_from(value).expect("a sample stays under 4 GiB").to_le_bytes()
}

impl Put for Vec<u8> {
    fn put_u16s(&mut self, values: &[u16]) {
        self.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    }

    fn put_u32(&mut self, value: u32) {
        self.extend(value.to_le_bytes());
    }

    fn put_sizes(&mut self, values: impl IntoIterator<Item = usize>) {
        self.extend(values.into_iter().flat_map(word));
    }

    fn put_cstr(&mut self, text: &str) {
        self.extend(text.chars().map(|c| u8::try_from(c).unwrap_or(b'?')));
        self.push(0);
    }

    fn put_gap(&mut self, length: usize) -> usize {
        let at = self.len();
        self.resize(at + length, 0);
        at
    }

    fn set_size(&mut self, at: usize, value: usize) {
        self[at..at + 4].copy_from_slice(&word(value));
    }

    fn point_here(&mut self, at: usize) {
        self.set_size(at, self.len());
    }
}
