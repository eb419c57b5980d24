//! J3D files made by others, against the values that noclip's loader gave for them.

use hexcavate_core::gx::Texture;
use hexcavate_core::j3d::{Animation, Model};
use hexcavate_core::{Format, Pixels};
use hexcavate_samples::corpus;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::dissect;

fn texture(texture: &Texture, file: &[u8]) -> Value {
    let Pixels::Rgba(rgba) = texture.decode(file, 0).unwrap().pixels else { panic!("not RGBA") };
    for level in 1..texture.levels {
        assert_eq!(texture.decode(file, level).unwrap().width, (texture.width >> level).max(1));
    }
    let stored_levels = file[texture.header.start as usize + 0x18];
    assert_eq!(texture.levels, stored_levels.max(1));
    let hash: String = Sha256::digest(rgba).iter().map(|byte| format!("{byte:02x}")).collect();
    let mut value = json!({
        "format": texture.format_name(),
        "width": texture.width,
        "height": texture.height,
        "mip_count_field": stored_levels,
        "rgba8_sha256": hash,
    });
    if texture.palette.len > 0 {
        value["palette"] = ["IA8", "RGB565", "RGB5A3"][usize::from(texture.palette_format)].into();
    }
    value
}

fn each<T, V: Into<Value>>(items: &[T], value: impl Fn(&T) -> V) -> Value {
    items.iter().map(value).collect()
}

fn model(bytes: &[u8]) -> Value {
    let model = Model::parse(bytes).unwrap();
    let Model { shapes, materials, .. } = &model;
    assert_eq!(model.warnings, []);
    json!({
        "joints": model.joints.len(),
        "shapes": shapes.len(),
        "materials": materials.len(),
        "textures": model.textures.len(),
        "triangles": shapes.iter().map(|it| it.triangle_count()).sum::<usize>(),
        "envelopes": model.envelopes.len(),
        "draw_matrices": model.draw_matrices.len(),
        "scaling_rule": model.scaling,
        "shape_to_material": each(shapes, |it| it.material),
        "shape_triangles": each(shapes, |it| it.triangle_count()),
        "shape_matrix_type": each(shapes, |it| it.matrix_type),
        "shape_matrix_groups": each(shapes, |it| it.display_lists.len()),
        "joint_names": each(&model.joints, |it| it.name.clone()),
        "material_names": each(materials, |it| it.name.clone()),
        "material_tev_stages": each(materials, |it| it.state.program.stages.len()),
        "material_indirect_stages": each(materials, |it| it.state.program.indirect_stages.len()),
        "material_translucent": each(materials, |it| it.is_translucent),
        "material_textures": each(materials, |it| each(&it.state.maps, |map| map.map_or(-1, i32::from))),
        "texture_list": each(&model.textures, |it| {
            let mut value = texture(it, bytes);
            value["name"] = it.name.clone().into();
            value
        }),
    })
}

fn animation(bytes: &[u8]) -> Value {
    let it = Animation::parse(bytes).unwrap();
    let names: Vec<_> = it.material_names().collect();
    let transforms = it.joints.iter().chain(it.tex_matrices.iter().map(|it| &it.parts));
    let tracks =
        transforms.flat_map(|it| &it.tracks).chain(it.colours.iter().flat_map(|it| &it.tracks));
    json!({
        "duration": it.duration,
        "loop_mode": it.loop_mode,
        "entries": it.joints.len() + names.len(),
        "material_names": names,
        "keys": tracks.map(|track| track.key_count()).sum::<usize>(),
        "texture_indices": each(&it.textures, |it| {
            (0..it.track.key_count()).map(|frame| it.track.sample(frame as f32) as u64).collect::<Value>()
        }),
    })
}

#[test]
fn every_j3d_file_matches_and_is_explained() {
    let Some(folder) = corpus("j3d") else { return };
    let expected: Value =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let files = expected["files"].as_object().unwrap();
    let (mut total, mut total_unclaimed) = (0, 0);
    for (path, expected) in files {
        let bytes = std::fs::read(folder.join(path)).unwrap();
        let format = Format::detect(path, &bytes).unwrap();
        let mut found = match format {
            Format::Bmd | Format::Bdl => model(&bytes),
            Format::Bti => texture(&Texture::parse_bti(&bytes).unwrap(), &bytes),
            _ => animation(&bytes),
        };
        (found["bytes"], found["kind"]) = (bytes.len().into(), format.id().into());
        for (key, value) in expected.as_object().unwrap().iter().filter(|it| it.0 != "note") {
            assert_eq!(&found[key], value, "{path}: {key}");
        }
        let dissection = dissect(format, &bytes);
        let gaps = dissection.unclaimed();
        let unclaimed: u64 = gaps.iter().map(|gap| gap.len).sum();
        assert_eq!(dissection.fault(), None, "{path}");
        assert!(unclaimed * 200 < bytes.len() as u64, "{path}: {gaps:x?}");
        (total, total_unclaimed) = (total + bytes.len(), total_unclaimed + unclaimed);
    }
    println!("{} files, {total} bytes, {total_unclaimed} unclaimed", files.len());
    assert!(files.len() > 40);
}
