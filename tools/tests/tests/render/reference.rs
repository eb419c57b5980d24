//! Real models, against pictures of them from another renderer.

use std::{fs::File, io::BufReader, path::Path};

use hexcavate_render::{Snapshot, snapshot};
use serde_json::{Value, from_value};

use crate::{
    patches::gap,
    support::{import_j3d, options},
};

fn read_png(path: &Path) -> Vec<Vec<u8>> {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(path).unwrap()));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let channels = reader.next_frame(&mut pixels).unwrap().color_type.samples();
    pixels.chunks(channels).map(|pixel| pixel[..3].to_vec()).collect()
}

#[test]
fn models_match_the_reference_pictures() {
    let Some(root) = hexcavate_samples::corpus("j3d") else { return };
    let read = |path: &Value| std::fs::read(root.join(path.as_str().unwrap())).unwrap();
    let file: Value = serde_json::from_slice(&read(&"reference/views.json".into())).unwrap();
    let mut failures = Vec::new();
    for view in file["views"].as_array().unwrap() {
        let animations = view["animations"].as_array().unwrap();
        let files: Vec<_> = animations.iter().map(|it| read(&it["file"])).collect();
        let frames: Vec<_> = animations.iter().map(|it| it["frame"].to_string()).collect();
        let number = |key: &str| view[key].as_f64().unwrap() as f32;
        // Nothing is hidden by name: the default set-up must be the one that the pictures use.
        let request = Snapshot {
            size: from_value(file["setup"]["size"].clone()).unwrap(),
            background: from_value(file["setup"]["background"].clone()).unwrap(),
            eye: from_value(view["eye"].clone()).unwrap(),
            target: from_value(view["target"].clone()).unwrap(),
            fov: Some(number("fov_y_degrees")),
            clip: Some(["near", "far"].map(number)),
            samples: Some(1),
            options: options(&format!("frame={}", frames.join(","))),
            ..Snapshot::default()
        };
        let ours = snapshot(import_j3d(&read(&view["model"]), &files), &request).unwrap();
        let name = view["picture"].as_str().unwrap();
        let theirs = read_png(&root.join(name));
        assert_eq!(ours.len(), 4 * theirs.len());

        let (mut outliers, mut total) = (0, 0);
        for (a, b) in ours.chunks(4).zip(&theirs) {
            outliers += u32::from(gap(a, b) > 8);
            total += a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>();
        }
        let percent = 100. * f64::from(outliers) / theirs.len() as f64;
        let mean = f64::from(total) / (3 * theirs.len()) as f64;
        println!("{name}: {percent:.2}% of pixels off by over 8; mean difference {mean:.2}");
        if percent > 1. || mean > 1. {
            failures.push(name);
        }
    }
    assert!(failures.is_empty(), "{failures:?}");
}
