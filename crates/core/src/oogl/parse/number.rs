//! Decimal numbers, eight digits at a time. Floats are rounded exactly as `str::parse` rounds.

const ZEROS: u64 = 0x3030_3030_3030_3030;
const TENS: [u64; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
/// What the quick path may look at: a sign, 4 digits, a point, 24 digits and an exponent.
const REACH: usize = 40;
/// With a mantissa under 10^19, powers from here up keep clear of f32's subnormal numbers.
const LEAST_POWER: i32 = -37;

static POWERS: [f64; 64] = {
    let (mut powers, mut power, mut step) = ([0.0; 64], 1_u128, 0);
    while step <= -LEAST_POWER as usize {
        powers[-LEAST_POWER as usize - step] = 1.0 / power as f64;
        if step < (64 + LEAST_POWER) as usize {
            powers[-LEAST_POWER as usize + step] = power as f64;
        }
        (power, step) = (power * 10, step + 1);
    }
    powers
};

#[inline(always)]
pub(super) fn is_space(byte: u8) -> bool {
    byte == b' ' || (b'\t'..=b'\r').contains(&byte)
}

/// How many of the eight bytes at `at` are digits before the first that is not, and their value.
#[inline(always)]
fn digits(bytes: &[u8; REACH], at: usize) -> Option<(usize, u64)> {
    let word = u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?) ^ ZEROS;
    // A carry can only spoil the bytes after the first that is not a digit.
    let others = (word.wrapping_add(0x7676_7676_7676_7676) | word) & 0x8080_8080_8080_8080;
    let count = others.trailing_zeros() / 8;
    let word = word.unbounded_shl(64 - 8 * count);
    let pairs = (word.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_ffff_0000_ffff;
    Some((count as usize, fours.wrapping_mul(1 + (10_000 << 32)) >> 32))
}

/// A float of an everyday shape that white space follows, and its length.
#[inline(always)]
fn quick_float(bytes: &[u8; REACH]) -> Option<(f32, usize)> {
    let is_negative = bytes[0] == b'-';
    let start = usize::from(is_negative);
    let (mut at, mut mantissa) = (start + 1, u64::from(bytes[start].wrapping_sub(b'0')));
    if mantissa > 9 {
        return None;
    }
    if bytes[at] != b'.' {
        let (count, value) = digits(bytes, start)?;
        (at, mantissa) = (start + count, value);
    }
    let mut power = 0;
    if bytes[at] == b'.' {
        at += 1;
        let (mut count, value) = digits(bytes, at)?;
        mantissa = mantissa * TENS[count] + value;
        (at, power) = (at + count, -(count as i32));
        while count == 8 {
            let value;
            (count, value) = digits(bytes, at)?;
            mantissa = mantissa.checked_mul(TENS[count])?.checked_add(value)?;
            (at, power) = (at + count, power - count as i32);
        }
        mantissa = i64::try_from(mantissa).ok()? as u64;
    }
    if !is_space(*bytes.get(at)?) {
        let &[b'e' | b'E', sign @ (b'+' | b'-'), tens @ b'0'..=b'9', ones @ b'0'..=b'9', after] =
            bytes.get(at..)?.first_chunk()?
        else {
            return None;
        };
        let exponent = i32::from((tens - b'0') * 10 + (ones - b'0'));
        (at, power) = (at + 4, if sign == b'-' { power - exponent } else { power + exponent });
        is_space(after).then_some(())?;
    }
    // The product is within 4 units in its last place, which only matters beside a tie.
    let wide = mantissa as i64 as f64 * POWERS.get((power - LEAST_POWER) as usize)?;
    if (wide.to_bits() as u32).wrapping_sub(0x0fff_fff8) & 0x1fff_ffff <= 16 {
        return None;
    }
    Some((f32::from_bits((wide as f32).to_bits() | u32::from(is_negative) << 31), at))
}

fn digit_count(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

fn sign_len(bytes: &[u8]) -> usize {
    usize::from(matches!(bytes.first(), Some(b'+' | b'-')))
}

/// Whether a number may stop before these bytes. A comma does only if it cannot be a decimal one.
#[inline(always)]
fn ends_number(after: &[u8]) -> bool {
    match after {
        [] | [..=b' ', ..] => true,
        [b',', next, ..] => is_space(*next),
        [next, ..] => b"+-#{}();<:@=".contains(next),
    }
}

/// The number's length, with the comma that parts it from the next.
#[inline(always)]
fn with_comma(bytes: &[u8], len: usize) -> usize {
    len + usize::from(bytes.get(len) == Some(&b','))
}

#[inline(never)]
fn any_float(bytes: &[u8]) -> Option<(f32, usize)> {
    let mut len = sign_len(bytes);
    len += digit_count(&bytes[len..]);
    if bytes.get(len) == Some(&b'.') {
        len += 1 + digit_count(&bytes[len + 1..]);
    }
    if matches!(bytes.get(len), Some(b'e' | b'E')) {
        len += 1 + sign_len(&bytes[len + 1..]);
        len += digit_count(&bytes[len..]);
    }
    let value = std::str::from_utf8(&bytes[..len]).ok()?.parse().ok()?;
    ends_number(&bytes[len..]).then(|| (value, with_comma(bytes, len)))
}

/// The float that `bytes` start with, and its length.
#[inline(always)]
pub(super) fn float(bytes: &[u8]) -> Option<(f32, usize)> {
    bytes.first_chunk().and_then(quick_float).or_else(|| any_float(bytes))
}

/// The integer that `bytes` start with, and its length. One too large is the largest there is.
#[inline(always)]
pub(super) fn integer(bytes: &[u8]) -> Option<(i64, usize)> {
    let start = sign_len(bytes);
    let (mut len, mut value) = (start, 0_i64);
    while let Some(digit @ b'0'..=b'9') = bytes.get(len) {
        value = value.saturating_mul(10).saturating_add((digit - b'0').into());
        len += 1;
    }
    (len > start && ends_number(&bytes[len..]))
        .then(|| (if bytes[0] == b'-' { -value } else { value }, with_comma(bytes, len)))
}

/// Fills `row` from numbers that only white space parts, and gives the place after the last one's.
#[inline(always)]
pub(super) fn row(bytes: &[u8], mut at: usize, row: &mut [f32]) -> Option<usize> {
    for slot in row {
        let rest = bytes.get(at..)?;
        let len;
        (*slot, len) = match rest.first_chunk().and_then(quick_float) {
            Some((value, len)) => (value, len + 1),
            None => any_float(rest)?,
        };
        at += len;
        while bytes.get(at).is_some_and(|&byte| byte <= b' ' && is_space(byte)) {
            at += 1;
        }
    }
    Some(at)
}

#[cfg(test)]
mod tests {
    use super::float;

    #[test]
    fn floats_round_as_the_standard_library_does() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let near = f32::from_bits(rng.u32(..0x7f00_0000) | rng.u32(..2) << 31);
            let everyday = (rng.f32() - 0.5) * 10_f32.powi(rng.i32(-6..10));
            let near = if rng.bool() { near } else { everyday };
            // Half way to the next float is where a careless conversion goes wrong.
            let tie = f64::from(near).midpoint(f32::from_bits(near.to_bits() + 1).into());
            let (value, digits) = (if rng.bool() { tie } else { near.into() }, rng.usize(..26));
            let text = match rng.u8(..3) {
                0 => format!("{value:.digits$}"),
                1 => format!("{value:.digits$e}"),
                _ => {
                    let plain = format!("{value:.digits$e}");
                    let (mantissa, exponent) = plain.split_once('e').unwrap();
                    format!("{mantissa}E{:+03}", exponent.parse::<i32>().unwrap())
                }
            };
            let (found, len) = float(format!("{text:<80}").as_bytes()).unwrap();
            let expected = text.parse::<f32>().unwrap();
            assert_eq!((found.to_bits(), len), (expected.to_bits(), text.len()), "{text}");
        }
    }

    #[test]
    fn what_is_not_a_number_is_refused_at_any_distance_from_the_end() {
        for text in ["-", ".", "+.", "1e", "1e+", "1.2.3", "0x1", "1,5", "1.0D+00", "nan", "1e+05x"]
        {
            assert_eq!(float(text.as_bytes()), None, "{text}");
            assert_eq!(float(format!("{text:<80}").as_bytes()), None, "{text}");
        }
    }
}
