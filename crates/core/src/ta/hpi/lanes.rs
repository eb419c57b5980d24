//! The loops over every stored byte, 16 at a time. The site is built for size, and so the compiler
//! makes no vector code by itself.

use wide::{bytemuck::cast, u8x16, u16x8};

/// Replaces each byte by a function of it and its place, which counts from `first` and wraps.
#[inline(always)]
pub(super) fn map_by_place(bytes: &mut [u8], first: u8, map: impl Fn(u8x16, u8x16) -> u8x16) {
    let mut places = u8x16::from_array(std::array::from_fn(|n| n as u8)) + u8x16::splat(first);
    let (whole, rest) = bytes.as_chunks_mut();
    for lanes in whole {
        *lanes = map(u8x16::from_array(*lanes), places).to_array();
        places += u8x16::splat(16);
    }
    let mut last = [0; 16];
    last[..rest.len()].copy_from_slice(rest);
    rest.copy_from_slice(&map(u8x16::from_array(last), places).to_array()[..rest.len()]);
}

/// It wraps.
pub(super) fn sum(bytes: &[u8]) -> u32 {
    let (whole, rest) = bytes.as_chunks::<16>();
    let mut sum = rest.iter().map(|&byte| u32::from(byte)).sum::<u32>();
    // A lane takes 2 × 128 bytes, which 16 bits hold.
    for run in whole.chunks(128) {
        let mut sums = u16x8::ZERO;
        for &lanes in run {
            let pairs: u16x8 = cast(lanes);
            sums += (pairs & u16x8::splat(0xff)) + (pairs >> 8);
        }
        sum = sums.to_array().into_iter().fold(sum, |sum, lane| sum.wrapping_add(lane.into()));
    }
    sum
}

#[test]
fn every_length_gives_what_a_byte_at_a_time_does() {
    for len in (0..40).chain([300, 2047, 2048, 2049, 5000]) {
        assert_eq!(sum(&vec![255; len]), 255 * len as u32);
        let mut bytes = vec![7; len];
        map_by_place(&mut bytes, 250, |bytes, places| bytes ^ places);
        assert!(bytes.iter().enumerate().all(|(at, &byte)| byte == 7 ^ (250 + at) as u8));
    }
}
