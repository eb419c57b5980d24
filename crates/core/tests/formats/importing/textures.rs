use hexcavate_core::gx::write::{Settings, TextureFormat, new_bti, replace_bti};
use hexcavate_core::j3d::Model;
use hexcavate_core::{Rewrite, Span};

use super::*;

fn with(format: TextureFormat) -> Settings {
    Settings::default().in_format(format)
}

fn part(file: &[u8], span: Span) -> &[u8] {
    &file[span.start as usize..span.end() as usize]
}

fn replace(file: &[u8], index: usize, picture: &Picture, settings: Settings) -> Rewrite {
    match file.starts_with(b"J3D2") {
        true => write::replace_texture(file, index, picture, settings).unwrap(),
        false => replace_bti(file, picture, settings).unwrap(),
    }
}

/// What the console needs of a header.
fn assert_loadable(texture: &Texture, file: &[u8]) {
    let header = part(file, texture.header);
    assert_eq!([texture.image.start % 32, texture.palette.start % 32], [0, 0]);
    assert_eq!(header[8], u8::from(texture.palette.len > 0));
    assert_eq!(header[0x18], texture.levels);
    assert!(texture.lod_range[1] <= f32::from(texture.levels - 1));
    assert!(texture.levels > 1 || texture.min_filter < 2);
    assert_eq!(texture.warnings, []);
}

#[test]
fn any_stored_picture_is_written_again_exactly_in_every_format_but_cmpr() {
    let rng = &mut Rng::with_seed(1);
    for format in TextureFormat::ALL.into_iter().filter(|&it| it != TextureFormat::Cmpr) {
        for palette_format in 0..3 {
            let mut bti: Vec<_> = (0..0x8000 + 0x1000).map(|_| rng.u8(..)).collect();
            bti[..0x20].fill(0);
            (bti[0], bti[3], bti[5]) = (format as u8, rng.u8(1..25), rng.u8(1..25));
            (bti[9], bti[0x0a], bti[0x0e]) = (palette_format, 0x40, 0x10);
            let picture = shown_by_bti(&bti);
            let made = new_bti(&picture, with(format)).unwrap();
            assert_eq!((shown_by_bti(&made.bytes), made.warnings), (picture, vec![]), "{format:?}");
            assert_loadable(&textures_of(&made.bytes)[0], &made.bytes);
        }
    }
}

#[test]
fn tiles_and_mipmaps_are_those_of_the_samples_writer() {
    for (texels, format) in [(Texels::I8, TextureFormat::I8), (Texels::Rgba8, TextureFormat::Rgba8)]
    {
        let paint = |at: glam::Vec2| glam::Vec3::splat(at.x * at.y).extend(1.);
        let sample = j3d::Texture::painted("", texels, [32, 16], paint).mipmapped();
        let picture = Picture::new(32, 16, sample.pixels.as_flattened()).unwrap();
        let made = new_bti(&picture, with(format).with_levels(3)).unwrap().bytes;
        assert_eq!(made[0x20..], sample.to_bti()[0x20..]);
        assert_eq!(made[0x10..0x19], [1, 0, 0, 0, 5, 1, 0, 16, 3]);
    }
}

#[test]
fn what_is_clear_does_not_tint_a_mipmap() {
    let picture = painted([2, 2], |x, _| [[200, 0, 0, 255], [0, 255, 0, 0]][x as usize]);
    let bti = new_bti(&picture, with(TextureFormat::Rgba8).with_levels(9)).unwrap().bytes;
    assert_eq!(shown(&textures_of(&bti)[0], &bti, 1).rgba(), [200, 0, 0, 128]);
}

#[test]
fn too_many_colours_are_reduced_to_near_ones() {
    let ramps = painted([64, 64], |x, y| [4 * x as u8, 4 * y as u8, 90, 255]);
    let every = painted([256, 128], |x, y| [x as u8, 2 * y as u8, (8 * x + 24 * y) as u8, 255]);
    // Even cells of the square of colours would be 64 and 16 wide, and so 16 and 4 off on average.
    for (format, picture, most) in [
        (TextureFormat::C4, &ramps, 17.0),
        (TextureFormat::C8, &ramps, 5.5),
        (TextureFormat::C14x2, &every, 5.5),
    ] {
        let made = new_bti(picture, with(format)).unwrap();
        let read = shown_by_bti(&made.bytes);
        let errors = read.rgba().iter().zip(picture.rgba()).map(|(a, b)| f64::from(a.abs_diff(*b)));
        let mean = errors.sum::<f64>() / (read.rgba().len() / 2) as f64;
        assert!(mean < most, "{format:?} is {mean} off");
        assert!(made.warnings[0].contains("were reduced"));
    }
}

#[test]
fn lost_colour_and_transparency_are_warned_of() {
    use TextureFormat::*;
    let glass = painted([4, 4], |_, _| [255, 0, 0, 109]);
    for format in TextureFormat::ALL {
        let warnings = new_bti(&glass, with(format)).unwrap().warnings.join("\n");
        assert_eq!(warnings.contains("colour is lost"), [I4, I8, Ia4, Ia8].contains(&format));
        assert_eq!(warnings.contains("transparency"), [I4, I8, Rgb565, Cmpr].contains(&format));
    }
}

#[test]
fn sizes_that_the_console_cannot_sample_are_refused() {
    let (file, keep) = (small_bdl(), Settings::default());
    let refusal = |index, size, settings| {
        let outcome = write::replace_texture(&file, index, &painted(size, |_, _| [9; 4]), settings);
        outcome.err().map_or(String::new(), |error| error.to_string())
    };
    assert!(refusal(0, [12, 7], keep).contains("scale it to 16×8, or first set"));
    // Its own header clamps, but the one that it shares with does not.
    assert!(refusal(2, [12, 8], keep.with_levels(1)).contains("wrap_s"));
    assert!(refusal(1, [12, 8], keep.with_levels(2)).contains("mipmaps"));
    assert!(refusal(1, [1025, 1], keep).contains("limit of 1024"));
    assert!(refusal(1, [8, 8], with(TextureFormat::C14x2)).contains("256 colours"));
    assert!(refusal(3, [8, 8], keep).contains("no texture 3"));
    assert_eq!(refusal(1, [12, 7], keep), "");
}

/// Every other texture keeps its bytes, or else shared its picture and still does.
fn assert_replaced(before: &[u8], after: &[u8], index: usize) {
    let (old, new) = (textures_of(before), textures_of(after));
    assert!(old.iter().map(|it| (&it.name, it.wrap)).eq(new.iter().map(|it| (&it.name, it.wrap))));
    assert_loadable(&new[index], after);
    for (was, is) in old.iter().zip(&new) {
        let picture = |it: &Texture| (it.image.start, it.width, part(before, it.palette));
        if was.levels > 0 && picture(was) == picture(&old[index]) {
            assert_eq!((is.image.start, is.palette), (new[index].image.start, new[index].palette));
        } else {
            assert!(part(before, was.image) == part(after, is.image));
            assert!(part(before, was.palette) == part(after, is.palette));
        }
    }
}

#[test]
fn any_run_of_imports_leaves_a_true_model() {
    let rng = &mut Rng::with_seed(2);
    let (mut file, first) = (small_bdl(), Model::parse(&small_bdl()).unwrap());
    for _ in 0..60 {
        let formats = TextureFormat::ALL.into_iter().filter(|&it| it != TextureFormat::C14x2);
        let format = rng.choice(formats.collect::<Vec<_>>()).unwrap();
        let (index, size) = (rng.u8(..3).into(), [0; 2].map(|_| 1 << rng.u8(..5)));
        let settings = with(format).with_levels(rng.u8(1..4));
        let picture = noise(rng, size);
        let after = replace(&file, index, &picture, settings).bytes;
        assert_replaced(&file, &after, index);
        file = after;

        let model = Model::parse(&file).unwrap();
        let alone = new_bti(&picture, settings).unwrap().bytes;
        assert_eq!(
            part(&file, model.textures[index].image).len(),
            textures_of(&alone)[0].image.len as usize
        );
        assert_eq!((&model.shapes, &model.materials), (&first.shapes, &first.materials));
        assert_eq!((word(&file, 8), model.warnings), (file.len(), vec![]));
        assert!(write::regenerate_commands(&file).unwrap().bytes == file, "MDL3 is stale");
    }
    // Nothing that was replaced is left behind.
    for (index, texture) in first.textures.iter().enumerate().take(2) {
        let format = TextureFormat::named(texture.format_name()).unwrap();
        let settings = with(format).with_levels(texture.levels);
        file = replace(&file, index, &shown(texture, &small_bdl(), 0), settings).bytes;
    }
    assert!(file.len().abs_diff(small_bdl().len()) < 32);
}

#[test]
fn an_image_that_is_shared_under_another_palette_is_parted_from_it() {
    let stripes = painted([8, 8], |x, _| [255 * (x % 2) as u8, 0, 0, 255]);
    let mut file = replace(&small_bdl(), 0, &stripes, with(TextureFormat::C4)).bytes;
    let last = textures_of(&file)[2].header.start as usize;
    file[last + 9] ^= 1;
    let other = shown(&textures_of(&file)[2], &file, 0);
    let green = painted([16, 16], |_, _| [0, 255, 0, 255]);
    let after = replace(&file, 0, &green, Settings::default()).bytes;
    assert_eq!([0, 2].map(|it| shown(&textures_of(&after)[it], &after, 0)), [green, other]);
}

#[test]
fn real_textures_come_back_as_they_were() {
    let formats = [Format::Bmd, Format::Bdl, Format::Bmt, Format::Bti];
    let files = [corpus_files("j3d", &formats), real_files(&NINTENDO, &formats, 40)].concat();
    let (rng, mut exact, mut tried) = (&mut Rng::with_seed(3), 0, 0);
    for (path, file) in &files {
        let textures = textures_of(file);
        let stored = textures.iter().enumerate().filter(|it| it.1.levels > 0);
        let small = stored.filter(|it| every_file() || it.1.width * it.1.height <= 1 << 14);
        for (place, (index, texture)) in
            small.take(if every_file() { usize::MAX } else { 1 }).enumerate()
        {
            let (picture, keep) = (shown(texture, file, 0), Settings::default());
            assert!(replace(file, index, &picture, keep).bytes == *file, "{path}");
            tried += 1;
            let is_lossless = texture.format_name() != "CMPR" && texture.warnings.is_empty();
            if !is_lossless && place > 0 {
                continue;
            }
            let spoilt = replace(file, index, &noise(rng, [8, 8]), keep).bytes;
            assert_replaced(file, &spoilt, index);
            if is_lossless {
                let back = replace(&spoilt, index, &picture, keep).bytes;
                assert!(shown(&textures_of(&back)[index], &back, 0) == picture, "{path} {index}");
                exact += 1;
            }
        }
    }
    println!("{} files: {tried} textures unchanged, {exact} written again exactly", files.len());
    assert!(files.is_empty() || exact > 5);
}
