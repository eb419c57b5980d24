use hexcavate_core::gx::write::{Settings, TextureFormat, new_bti, replace_bti};
use texpresso::{Algorithm, COLOUR_WEIGHTS_UNIFORM, Params};

use super::*;

fn ours(picture: &Picture) -> Vec<u8> {
    new_bti(picture, Settings::default().in_format(TextureFormat::Cmpr)).unwrap().bytes
}

/// Squish's cluster fit, as the console shows it and as a PC does. Sides are multiples of 8.
fn squish(picture: &Picture, header: &[u8]) -> [Vec<u8>; 2] {
    let ([width, height], bc1) = (picture.size().map(|it| it as usize), texpresso::Format::Bc1);
    let (algorithm, weights) = (Algorithm::ClusterFit, COLOUR_WEIGHTS_UNIFORM);
    let (mut blocks, mut on_pc) = (vec![0; width * height / 2], picture.rgba().to_vec());
    let params = Params { algorithm, weights, weigh_colour_by_alpha: false };
    bc1.compress(picture.rgba(), width, height, params, &mut blocks);
    bc1.decompress(&blocks, width, height, &mut on_pc);
    let mut bti = header[..0x20].to_vec();
    for n in 0..blocks.len() / 8 {
        let (x, y) = (n / 4 % (width / 8) * 2 + n % 2, n / 4 / (width / 8) * 2 + n / 2 % 2);
        let block = &blocks[8 * (y * width / 4 + x)..][..8];
        bti.extend([1, 0, 3, 2].map(|at| block[at]));
        bti.extend(block[4..].iter().map(|it| it << 6 | (it & 12) << 2 | it >> 2 & 12 | it >> 6));
    }
    [shown_by_bti(&bti).rgba().to_vec(), on_pc]
}

/// The squared errors of ours and of [`squish`] over the opaque pixels, and how many samples.
fn errors(picture: &Picture) -> [u64; 4] {
    let bti = ours(picture);
    let error = |shown: &[u8]| {
        let mut sum = 0;
        for (a, b) in picture.rgba().chunks(4).zip(shown.chunks(4)) {
            assert_eq!(b[3], if a[3] < 128 { 0 } else { 255 });
            sum += (0..3)
                .filter(|_| b[3] > 0)
                .map(|n| u64::from(a[n].abs_diff(b[n])).pow(2))
                .sum::<u64>();
        }
        sum
    };
    let [on_console, on_pc] = squish(picture, &bti);
    let count = picture.rgba().chunks(4).filter(|it| it[3] >= 128).count() as u64;
    [error(shown_by_bti(&bti).rgba()), error(&on_console), error(&on_pc), 3 * count]
}

#[test]
fn no_tile_is_further_from_its_source_than_squishs() {
    let rng = &mut Rng::with_seed(4);
    for round in 0..300 {
        let (base, spread) = ([0; 4].map(|_| rng.u8(..)), rng.u8(..) >> rng.u8(..8));
        let mut rgba: Vec<_> =
            (0..256).map(|n| base[n % 4].saturating_add(rng.u8(..=spread))).collect();
        rgba.iter_mut()
            .skip(3)
            .step_by(4)
            .for_each(|it| *it = if round % 3 > 0 { 255 } else { rng.u8(..) });
        let [ours, squish, ..] = errors(&Picture::new(8, 8, &rgba).unwrap());
        assert!(ours <= squish, "{round}: {ours} against {squish}");
    }
}

#[test]
fn retouching_one_block_leaves_the_bytes_of_the_others() {
    let bti = ours(&noise(&mut Rng::with_seed(5), [16, 12]));
    let mut rgba = shown_by_bti(&bti).rgba().to_vec();
    rgba[..8].copy_from_slice(&[255, 0, 0, 255, 0, 0, 255, 255]);
    let after = replace_bti(&bti, &Picture::new(16, 12, &rgba).unwrap(), Settings::default());
    let after = after.unwrap().bytes;
    assert!(after[0x20..0x28] != bti[0x20..0x28] && after[0x28..] == bti[0x28..]);
}

#[test]
fn real_textures_are_nearer_than_squishs() {
    let formats = [Format::Bmd, Format::Bdl, Format::Bti];
    let files = [corpus_files("j3d/bti", &formats), real_files(&NINTENDO, &formats, 60)].concat();
    let (mut totals, mut count, mut beaten) = ([0; 4], 0, 0);
    let most = if every_file() { 128 } else { 32 };
    for (path, file) in &files {
        let is_fit =
            |it: &Texture| it.levels > 0 && it.format >= 4 && it.width.min(it.height) >= 32;
        let Some(texture) = textures_of(file).into_iter().find(is_fit) else { continue };
        // Off the grid, so that a texture that was CMPR is no easier than any other.
        let (whole, width) = (shown(&texture, file, 0), texture.width);
        let size = whole.size().map(|side| ((side - 2) / 8 * 8).min(most));
        let pixels = whole.rgba().as_chunks::<4>().0;
        let found = errors(&painted(size, |x, y| pixels[((y + 2) * width + x + 2) as usize]));
        assert!(found[0] <= found[1], "{path}: {found:?}");
        (0..4).for_each(|n| totals[n] += found[n]);
        (count, beaten) = (count + 1, beaten + u32::from(found[0] > found[2]));
    }
    let [ours, console, pc] = [0, 1, 2].map(|n| (totals[n] as f64 / totals[3] as f64).sqrt());
    println!("{count} textures, RMS error: {ours:.3}; squish {console:.3}, or {pc:.3} on a PC");
    println!("squish on a PC is nearer in {beaten}");
    assert!(files.is_empty() || ours < console);
}
