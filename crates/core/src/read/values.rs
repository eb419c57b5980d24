//! Small values that several of Nintendo's formats store alike.

use super::Reader;
use crate::Result;

impl Reader<'_> {
    /// A word that is best read in hexadecimal, such as a place in the console's memory.
    pub(crate) fn hex(&mut self, name: &'static str) -> Result<u32> {
        let value = self.u32(name)?;
        self.means(|| format!("{value:#010x}"));
        Ok(value)
    }

    pub(crate) fn floats<const N: usize>(&mut self, name: &'static str) -> Result<[f32; N]> {
        self.tuple(name, ["x", "y", "z", "w"], Self::f32)
    }

    pub(crate) fn colour<const N: usize>(&mut self, name: &'static str) -> Result<[u8; N]> {
        self.tuple(name, ["red", "green", "blue", "alpha"], Self::u8)
    }

    /// 32768 is half a turn.
    pub(crate) fn angle(&mut self, name: &'static str) -> Result<i16> {
        let angle = self.i16(name)?;
        self.means(|| format!("{:.2}°", f32::from(angle) * 180.0 / 32768.0));
        Ok(angle)
    }

    pub(crate) fn rotation(&mut self) -> Result<[i16; 3]> {
        self.tuple("rotation", ["x", "y", "z", ""], Self::angle)
    }

    fn tuple<T: Copy + Default, const N: usize>(
        &mut self,
        name: &'static str,
        parts: [&'static str; 4],
        read: impl Fn(&mut Self, &'static str) -> Result<T>,
    ) -> Result<[T; N]> {
        self.record(name, |r| {
            let mut values = [T::default(); N];
            for (value, name) in values.iter_mut().zip(parts) {
                *value = read(r, name)?;
            }
            Ok(values)
        })
    }
}
