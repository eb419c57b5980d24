//! BPS patches: ours, and ones that are spelt out here.

use std::rc::Rc;

use fastrand::Rng;
use hexcavate_core::write::bps::{self, Header};
use hexcavate_core::{ErrorKind, Result, Source, Span};
use hexcavate_samples::gc;
use hexcavate_samples::ta::damaged;

use super::{bytes_of, lumpy, noise};

fn apply(base: &[u8], patch: &[u8]) -> Result<Rc<dyn Source>> {
    bps::apply(Rc::new(base.to_vec()), patch.to_vec(), &mut |_| ())
}

/// A patch that is known to work.
fn create(base: &[u8], target: &[u8]) -> Vec<u8> {
    let (mut done, total) = (0, (base.len() + target.len()) as u64);
    let patch = bps::create(&base, &target, &mut |now| done = now).unwrap();
    assert!(bytes_of(&*apply(base, &patch).unwrap()) == target && done == total);
    patch
}

fn number(value: usize) -> Vec<u8> {
    match value.checked_sub(128) {
        None => vec![value as u8 + 128],
        Some(rest) => [vec![value as u8 % 128], number(rest / 128)].concat(),
    }
}

fn sealed(mut patch: Vec<u8>) -> Vec<u8> {
    patch.extend(crc32fast::hash(&patch).to_le_bytes());
    patch
}

fn spelt(base: &[u8], target: &[u8], actions: &[u8]) -> Vec<u8> {
    let sums = [base, target].map(|bytes| crc32fast::hash(bytes).to_le_bytes()).concat();
    let sizes = [number(base.len()), number(target.len()), number(5)].concat();
    sealed([b"BPS1", &sizes[..], b"notes", actions, &sums].concat())
}

/// A target and a patch with every kind of action, made a byte at a time.
fn random_patch(rng: &mut Rng, base: &[u8], longest: usize) -> (Vec<u8>, Vec<u8>) {
    let (mut target, mut actions, mut ends) = (Vec::new(), Vec::new(), [0_usize; 2]);
    for _ in 0..rng.usize(..30) {
        let (at, wanted) =
            (target.len(), [rng.usize(1..70), rng.usize(1..longest)][rng.usize(..2)]);
        let (kind, from, len) = match rng.usize(..5) {
            0 if at < base.len() => (0, at, wanted.min(base.len() - at)),
            1 => (1, 0, wanted.min(90)),
            3 if at > 0 => (3, rng.usize(..at), wanted),
            4 if at > 0 => (3, at - rng.usize(1..=at.min(50)), wanted),
            _ => {
                let from = rng.usize(..base.len());
                (2, from, wanted.min(base.len() - from))
            }
        };
        actions.extend(number((len - 1) * 4 + kind));
        match kind {
            1 => target.extend(noise(rng.u64(..), len)),
            3 => (from..from + len).for_each(|from| target.push(target[from])),
            _ => target.extend(&base[from..from + len]),
        }
        if kind == 1 {
            actions.extend(&target[at..]);
        } else if kind > 1 {
            let end = std::mem::replace(&mut ends[kind - 2], from + len);
            actions.extend(number(from.abs_diff(end) * 2 + usize::from(from < end)));
        }
    }
    let patch = spelt(base, &target, &actions);
    (target, patch)
}

#[test]
fn every_kind_of_action_is_applied() {
    let base = noise(1, 3000);
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let (target, patch) = random_patch(rng, &base, if seed < 6 { 200_000 } else { 300 });
        let made = apply(&base, &patch).unwrap();
        assert!(bytes_of(&*made) == target, "seed {seed}");
        for _ in 0..20 {
            let span = Span::new(rng.u64(..=target.size()), rng.u64(..100_000));
            assert!(made.read(span) == target.read(span), "seed {seed}");
        }
    }
}

#[test]
fn a_patch_makes_its_target() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let len = rng.usize(1..3000);
        let base = lumpy(rng, len, [2, 200][seed as usize % 2]);
        let (target, _) = random_patch(rng, &base, 500);
        create(&base, &target);
        create(&target, &base);
    }
    create(b"", b"");
    // The header, one action of four bytes, and the checksums.
    assert_eq!(create(&noise(1, 1_100_000), &noise(1, 1_100_000)).len(), 11 + 4 + 12);
}

#[test]
fn a_patch_holds_little_of_what_the_base_has() {
    let parts: Vec<_> = (0..4).map(|seed| noise(seed, 150_000)).collect();
    let moved = [&parts[3][7..], b"new", &parts[0], &[0; 50_000], &parts[2][..999], &parts[1]];
    assert!(create(&parts.concat(), &moved.concat()).len() < 70);

    // A literal more at the start puts each later item in another group of eight.
    let rng = &mut Rng::with_seed(1);
    let model: Vec<_> = (0..40_000).map(|at| rng.u8(..) >> (at % 4 * 2)).collect();
    let (old, new) = (gc::yaz0(&model), gc::yaz0(&[b"\xff", &model[..]].concat()));
    let base = [&parts[0][..], &parts[1], &old].concat();
    let patch = create(&base, &[&new[..], &base].concat());
    assert!(patch.len() < new.len() * 3 / 4, "{} of {}", patch.len(), new.len());
}

#[test]
fn another_base_is_refused_plainly() {
    let patch = create(b"123456789", b"1234567890");
    let header = Header::parse(&patch).unwrap();
    assert_eq!((header.base_size, header.base_crc, header.target_size), (9, 0xcbf4_3926, 10));
    for (base, why) in [
        (&b"12345678"[..], "it expects 9 bytes, and this has 8"),
        (b"123456780", "it expects the CRC-32 cbf43926, and this has "),
        (b"1234567890", "has already been applied"),
    ] {
        let error = apply(base, &patch).err().unwrap();
        assert!(error.kind() == ErrorKind::Unsupported && error.cause().contains(why), "{error}");
    }
}

#[test]
fn a_damaged_patch_is_refused() {
    let base = noise(1, 300);
    let (target, patch) = random_patch(&mut Rng::with_seed(2), &base, 100);
    assert!((0..patch.len()).all(|len| apply(&base, &patch[..len]).is_err()));
    let mut refused = 0;
    for seed in 0..1000 {
        // With its own checksum made good, so that the actions are reached.
        match apply(&base, &sealed(damaged(&patch[..patch.len() - 4], seed))) {
            Ok(made) => assert_eq!(bytes_of(&*made), target),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 900, "{refused}");
    let wrong = apply(b"a", &spelt(b"a", b"b", &number(0))).err().unwrap();
    assert!(wrong.cause().contains("makes a file with the CRC-32 e8b7be43"), "{wrong}");
}

#[test]
fn a_small_patch_cannot_ask_for_endless_work() {
    let base = noise(1, 33);
    let refusal = |size: usize, actions: &[u8]| {
        let sizes = [number(base.len()), number(size), number(0)].concat();
        let sums = [crc32fast::hash(&base).to_le_bytes(), [0; 4]].concat();
        let error = apply(&base, &sealed([b"BPS1", &sizes[..], actions, &sums].concat())).err();
        error.filter(|error| error.kind() == ErrorKind::Limit).unwrap().to_string()
    };
    assert!(refusal((1 << 31) + 34, &number(0)).contains("may add up to 2 GiB"));

    // The base 2,000 times, and then all of that again and again, each time from the last copy.
    let (again, len) = ([number(32 * 4 + 2), number(33 * 2 + 1)].concat(), 2000 * 33);
    let copy = [number((len - 1) * 4 + 3), number(0)].concat();
    let actions = [number(32 * 4 + 2), number(0), again.repeat(1999), copy.repeat(2000)];
    assert!(refusal(len * 2001, &actions.concat()).contains("copies its own copies"));
}
