use hexcavate_core::Image;
use hexcavate_core::ta::write::{Usage, new_gaf, new_pcx, replace_frame, replace_pcx};
use hexcavate_core::ta::{Frame, Gaf, Palette, Pcx};
use hexcavate_samples::ta;

use super::*;

/// Index 200 repeats the colour of index 20.
fn palette() -> Palette {
    Palette::new(std::array::from_fn(|it| [if it == 200 { 20 } else { it as u8 }, 100, 7]))
}

fn sample(name: &str) -> Vec<u8> {
    ta::small_files().into_iter().find(|it| it.0 == name).unwrap().1
}

fn seen(image: &Image, palette: &Palette) -> Picture {
    let mut rgba = image.to_rgba(palette);
    rgba.chunks_mut(4).filter(|it| it[3] == 0).for_each(|it| it.fill(0));
    Picture::new(image.width, image.height, &rgba).unwrap()
}

/// Every frame, with its place, its sequence's name and its duration.
fn frames(file: &[u8]) -> Vec<([usize; 2], String, u16, Frame)> {
    let (gaf, mut found) = (Gaf::parse(&file).unwrap(), Vec::new());
    for (index, sequence) in gaf.sequences.iter().enumerate() {
        for (number, slot) in sequence.slots.iter().enumerate() {
            let frame = gaf.frame(&file, slot).unwrap();
            found.push(([index, number], sequence.name.clone(), slot.duration, frame));
        }
    }
    found
}

/// Runs of colours and of nothing, some longer than one command can say.
fn streaks(rng: &mut Rng, [width, height]: [u32; 2], has_holes: bool) -> Picture {
    let mut rgba = Vec::new();
    while rgba.len() < (4 * width * height) as usize {
        let pixel =
            if has_holes && rng.u8(..3) == 0 { [0; 4] } else { [rng.u8(201..), 100, 7, 255] };
        let noisy = (0..rng.u8(..90) * rng.u8(..2)).flat_map(|n| [10 + n, 100, 7, 255]);
        rgba.extend(noisy.chain(pixel.repeat((rng.u8(..) >> rng.u8(..8)).into())));
    }
    Picture::new(width, height, &rgba[..(4 * width * height) as usize]).unwrap()
}

fn assert_only_replaced(
    before: &[u8],
    after: &[u8],
    place: [usize; 2],
    wanted: &Picture,
    palette: &Palette,
) {
    let (old, new) = (frames(before), frames(after));
    assert_eq!(old.len(), new.len());
    for (old, new) in old.iter().zip(&new) {
        assert_eq!((&old.1, old.2, old.3.anchor), (&new.1, new.2, new.3.anchor));
        assert!(if old.0 == place { seen(&new.3.image, palette) == *wanted } else { old == new });
    }
}

#[test]
fn any_frame_is_replaced_alone() {
    let (rng, palette) = (&mut Rng::with_seed(7), palette());
    for is_shared in [false, true] {
        let mut file = sample("textures.gaf");
        if is_shared {
            let [from, to] =
                [0, 1].map(|it| Gaf::parse(&file).unwrap().sequences[it].span.end() as usize);
            file.copy_within(from..from + 4, to);
        }
        for _ in 0..30 {
            let place = [[0, 0], [1, 0], [1, 1]][usize::from(rng.u8(..3))];
            let size = [rng.u32(1..300), rng.u32(1..5)];
            let picture = streaks(rng, size, true);
            let after =
                replace_frame(&file, place, &picture, Some(&palette), Usage::Sprite).unwrap();
            assert_only_replaced(&file, &after.bytes, place, &picture, &palette);
            assert_eq!(after.warnings, [""; 0]);
            file = after.bytes;
        }
        assert!(frames(&file).iter().map(|it| it.3.encoding).eq([0, u8::from(!is_shared), 1]));
    }
}

#[test]
fn opaque_pixels_keep_off_the_key_and_unchanged_ones_keep_their_indices() {
    let file = ta::gaf(&[ta::Sequence::new("a", [ta::Frame::raw(5, 1, [200, 1, 1, 1, 1])])]);
    let row = [[20, 100, 7, 255], [20, 100, 7, 200], [9, 100, 7, 255], [5, 100, 7, 255], [0; 4]];
    let picture = Picture::new(5, 1, row.as_flattened()).unwrap();
    for (usage, wanted) in
        [(Usage::Texture, [200, 20, 8, 5, 9]), (Usage::KingdomsTexture, [200, 20, 8, 4, 5])]
    {
        let after = replace_frame(&file, [0, 0], &picture, Some(&palette()), usage).unwrap();
        let Pixels::Indexed { indices, .. } = frames(&after.bytes).remove(0).3.image.pixels else {
            panic!()
        };
        assert_eq!((indices, after.warnings.len()), (wanted.into(), 2));
    }
    let refusal = replace_frame(&file, [0, 0], &picture, None, Usage::Texture).unwrap_err();
    assert!(refusal.cause().contains("palette was not found"));
}

#[test]
fn a_true_colour_frame_needs_no_palette() {
    let file = ta::taf("a", [2, 1], &[vec![1, 2]]);
    let picture = painted([3, 2], |x, y| [255 * (x % 2) as u8, 255 * y as u8, 0, 255]);
    let after = replace_frame(&file, [0, 0], &picture, None, Usage::Sprite).unwrap().bytes;
    assert_only_replaced(&file, &after, [0, 0], &picture, &palette());
}

#[test]
fn a_new_gaf_is_what_the_samples_writer_would_show() {
    let picture = painted([2, 1], |x, _| [30, 100, 7, 255 * x as u8]);
    let made = new_gaf("plate", &picture, &palette(), Usage::Texture).unwrap().bytes;
    let sample = ta::Sequence::new("plate", [ta::Frame::raw(2, 1, [9, 30])]).ticks(10);
    assert_eq!(frames(&made), frames(&ta::gaf(&[sample])));
    assert!(new_gaf(&"a".repeat(32), &picture, &palette(), Usage::Texture).is_err());
}

#[test]
fn a_pcx_is_read_back_and_has_no_run_across_rows() {
    let (rng, palette) = (&mut Rng::with_seed(8), palette());
    for _ in 0..20 {
        let size = [rng.u32(1..200), rng.u32(1..5)];
        let picture = streaks(rng, size, false);
        let replaced = |name| replace_pcx(&sample(name), &picture, Some(&palette));
        for made in [new_pcx(&picture, &palette), replaced("indexed.pcx"), replaced("rgb.pcx")] {
            let Pcx { image, warnings, .. } = Pcx::parse(&made.unwrap().bytes).unwrap();
            assert_eq!((&seen(&image, &palette), warnings), (&picture, vec![]));
        }
    }
    let flat = new_pcx(&painted([2, 2], |_, _| [3, 100, 7, 255]), &palette).unwrap().bytes;
    assert_eq!((&flat[65..68], &flat[128..133]), (&[1, 2, 0][..], &[0xc2, 3, 0xc2, 3, 0x0c][..]));
}

#[test]
fn real_pictures_come_back_as_they_were() {
    let Some(path) = games("total-annihilation/palettes/PALETTE.PAL") else { return };
    let palette = Palette::parse(&std::fs::read(path).unwrap()).unwrap();
    let (dot, mut counts) = (painted([2, 2], |_, _| [0, 0, 0, 255]), [0, 0]);
    for (path, file) in real_files(&["total-annihilation"], &[Format::Gaf, Format::Pcx], 25) {
        if let Ok(Pcx { image, palette: Some(own), .. }) = Pcx::parse(&file) {
            let picture = seen(&image, &own);
            assert!(replace_pcx(&file, &picture, None).unwrap().bytes == file, "{path}");
            let spoilt = replace_pcx(&file, &dot, None).unwrap().bytes;
            let back = Pcx::parse(&replace_pcx(&spoilt, &picture, None).unwrap().bytes).unwrap();
            assert!(seen(&back.image, &own) == picture, "{path}");
            counts[0] += 1;
        } else if Gaf::parse(&file).is_ok() && (every_file() || file.len() < 1 << 17) {
            let Some((place, .., frame)) =
                frames(&file).into_iter().find(|it| it.3.image.width > 0)
            else {
                continue;
            };
            let replace = |file: &[u8], picture: &Picture| {
                replace_frame(file, place, picture, Some(&palette), Usage::Sprite).unwrap()
            };
            let picture = seen(&frame.image, &palette);
            assert!(replace(&file, &picture).bytes == file, "{path}");
            let back = replace(&replace(&file, &dot).bytes, &picture);
            // A run-length frame may draw the key's colour, which an import never does.
            if back.warnings.is_empty() {
                assert_only_replaced(&file, &back.bytes, place, &picture, &palette);
                counts[1] += 1;
            }
        }
    }
    println!("{counts:?} PCX and GAF files were written again exactly");
    assert!(counts[0] > 0 && counts[1] > 0);
}
