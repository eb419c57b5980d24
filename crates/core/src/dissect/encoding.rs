use crate::TextEncoding;

/// Which end of a number is stored first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(clippy::exhaustive_enums)]
pub enum ByteOrder {
    /// The low byte.
    Little,
    /// The high byte.
    Big,
}

/// How a [`Field`](crate::Field)'s value is stored. Its width is the length of the field's span.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// There is no value, or no way from a value back to bytes.
    Opaque,
    /// An integer that cannot be negative.
    Unsigned(ByteOrder),
    /// An integer in two's complement.
    Signed(ByteOrder),
    /// An IEEE 754 number.
    Float(ByteOrder),
    /// A signed integer that is the value times 2 to the power of `fraction_bits`.
    Fixed {
        /// The integer's.
        order: ByteOrder,
        /// 16 in a 16.16 number.
        fraction_bits: u8,
    },
    /// Some bits of a big-endian integer, which it shares with other fields.
    Masked {
        /// Which.
        mask: u32,
        /// How far they are shifted down.
        shift: u8,
    },
    /// A number that is written out in ASCII, with the white space after it.
    Decimal {
        /// Whether it may have no fraction.
        is_whole: bool,
    },
    /// Text that may fill its room, or else is followed by NULs.
    Padded(TextEncoding),
    /// Text that ends in a NUL.
    Terminated(TextEncoding),
    /// Part of a text file, which may grow or shrink, with the signs and white space round it.
    Token(TextEncoding),
}
