//! Cut and damaged J3D files.

use hexcavate_core::gx::Texture;
use hexcavate_core::j3d::{Animation, BlendShapes, DrawMatrix, MaterialSet, Model};
use hexcavate_core::{Format, Result, Span};
use hexcavate_samples::j3d::small_files;
use hexcavate_samples::ta::damaged;

use crate::dissect;
use crate::properties::walk;

fn decode(textures: &[Texture], bytes: &[u8]) {
    for texture in textures {
        (0..texture.levels).for_each(|level| drop(texture.decode(bytes, level).unwrap()));
    }
}

/// Also uses what was loaded as a caller may, trusting its indices.
fn load(format: Format, bytes: &[u8]) -> Result<()> {
    match format {
        Format::Bmd => {
            let model = Model::parse(bytes)?;
            decode(&model.textures, bytes);
            assert_eq!(model.joint_order.len(), model.joints.len());
            for shape in &model.shapes {
                for vertex in shape.primitives.iter().flat_map(|it| it.triangles()).flatten() {
                    assert!(shape.positions[vertex as usize].iter().all(|it| it.is_finite()));
                    match model.draw_matrices[usize::from(shape.matrices[vertex as usize])] {
                        DrawMatrix::Joint(index) => {
                            assert!(usize::from(index) < model.joints.len())
                        }
                        DrawMatrix::Envelope(index) => {
                            assert!(usize::from(index) < model.envelopes.len())
                        }
                        _ => {}
                    }
                }
            }
        }
        Format::Bmt => decode(&MaterialSet::parse(bytes)?.textures, bytes),
        Format::Bti => decode(&[Texture::parse_bti(bytes)?], bytes),
        Format::Bls => {
            for cluster in BlendShapes::parse(bytes)?.clusters {
                let weights = vec![0.5; cluster.shapes.len()];
                assert_eq!(cluster.mixed_positions(&weights).len(), cluster.positions.len());
                assert!(
                    cluster.mixed_normals(&weights).as_flattened().iter().all(|it| it.is_finite())
                );
            }
        }
        _ => {
            let animation = Animation::parse(bytes)?;
            for frame in [-1., 0., 3.5, 1e9] {
                animation.joints.iter().for_each(|joint| _ = joint.sample(frame));
                animation.colours.iter().for_each(|colour| _ = colour.sample(frame));
            }
        }
    }
    Ok(())
}

/// Says whether the file was refused.
fn examine(format: Format, bytes: &[u8], case: &str, looks_inside: bool) -> bool {
    let dissection = dissect(format, bytes);
    assert_eq!(load(format, bytes).err().as_ref(), dissection.fault(), "{case}");
    if looks_inside {
        walk(&dissection, dissection.fields(), Span::new(0, bytes.len() as u64), case);
    }
    dissection.fault().is_some()
}

#[test]
fn whole_j3d_files_have_no_unclaimed_byte() {
    for (name, bytes) in small_files() {
        let format = Format::detect(name, &bytes).unwrap();
        assert!(
            format == Format::from_name(name) && !examine(format, &bytes, name, true),
            "{name}"
        );
        assert_eq!(dissect(format, &bytes).unclaimed(), [], "{name}");
    }
}

#[test]
fn a_cut_j3d_file_is_refused() {
    for (name, bytes) in small_files() {
        for len in (0..bytes.len()).step_by(if bytes.len() > 1000 { 3 } else { 1 }) {
            let case = format!("{name} cut to {len}");
            let is_refused = examine(Format::from_name(name), &bytes[..len], &case, len % 16 == 0);
            // Real files lack their last padding, and a BTI its smaller levels.
            assert!(is_refused || len + 32 >= bytes.len(), "{case}");
        }
    }
}

#[test]
fn traced_and_untraced_j3d_parses_agree_on_damaged_files() {
    for (name, bytes) in small_files() {
        let refused = (0..500).filter(|&seed| {
            let case = format!("{name}, seed {seed}");
            examine(Format::from_name(name), &damaged(&bytes, seed), &case, seed % 8 == 0)
        });
        assert!(refused.count() > 0, "{name}");
    }
}
