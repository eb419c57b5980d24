//! Where J3D joints and vertices end up.

use glam::{Mat4, Vec3, vec3};
use hexcavate_samples::j3d::{Joint, Material, Model, Primitive, Vertex};
use hexcavate_viewer::{Command, Viewer};
use serde_json::{Value, from_value};

use crate::support::{import_j3d, options};

#[test]
fn joints_and_bounds_match_the_reference_poses() {
    let Some(root) = hexcavate_samples::corpus("j3d") else { return };
    let read = |path: &str| std::fs::read(root.join(path)).unwrap();
    let file: Value = serde_json::from_slice(&read("reference/poses.json")).unwrap();
    let (mut turn, mut shift) = (0f32, 0f32);
    for pose in file["poses"].as_array().unwrap() {
        let animations: Vec<_> = pose["animation"].as_str().map(read).into_iter().collect();
        let mut scene = import_j3d(&read(pose["model"].as_str().unwrap()), &animations);
        scene.seek(&[pose["frame"].as_f64().unwrap_or(0.) as f32]);

        let joints: Vec<[f32; 12]> = from_value(pose["joints"].clone()).unwrap();
        let ours = scene.models[0].node_matrices();
        assert_eq!(ours.len(), joints.len());
        for (ours, theirs) in ours.iter().zip(joints) {
            for (n, (a, b)) in ours.transpose().to_cols_array().into_iter().zip(theirs).enumerate()
            {
                assert!(a.is_finite());
                let worst = if n % 4 == 3 { &mut shift } else { &mut turn };
                *worst = worst.max((a - b).abs());
            }
        }
        let bounds = scene.bounds().unwrap();
        for (ours, key) in [(bounds.min, "min"), (bounds.max, "max")] {
            let theirs: Vec3 = from_value(pose[key].clone()).unwrap();
            shift = shift.max((ours - theirs).abs().max_element());
        }
        assert!(
            turn <= 0.002 && shift <= 0.1,
            "{} {}: {turn}, {shift}",
            pose["model"],
            pose["frame"]
        );
    }
    println!("Off by at most {turn} in the 3x3 parts, and {shift} in translations and bounds");
}

fn triangle(corners: [Vertex; 3]) -> Vec<Primitive> {
    vec![Primitive { opcode: Primitive::TRIANGLES, vertices: corners.into() }]
}

#[test]
fn each_scaling_rule_passes_scale_down_in_its_own_way() {
    // The parent is twice as long in x. The child is 1 along that, and turns a quarter about z.
    let cases = [
        (0, true, [[0., 1.], [-2., 0.]]),
        (1, true, [[0., 2.], [-1., 0.]]),
        (2, true, [[0., 1.], [-1., 0.]]),
        (2, false, [[0., 1.], [-2., 0.]]),
    ];
    for (scaling, compensates_scale, [x, y]) in cases {
        let mut model = Model { scaling, ..Model::rigid("root") };
        // The child comes before its parent in the file.
        let child = Joint::new("child", Some(2), Vec3::X);
        model.joints.push(Joint { rotation: [0, 0, 16384], compensates_scale, ..child });
        model.joints.push(Joint::new("parent", Some(0), Vec3::ZERO));
        model.joints[2].scale.x = 2.;
        model.add(0, Material::new("m"), triangle([Vec3::X, Vec3::Y, Vec3::Z].map(Vertex::at)));

        let found = import_j3d(&model.to_bytes(), &[]).models[0].node_matrices()[1];
        let columns =
            [[x[0], x[1], 0., 0.], [y[0], y[1], 0., 0.], [0., 0., 1., 0.], [2., 0., 0., 1.]];
        assert!(found.abs_diff_eq(Mat4::from_cols_array_2d(&columns), 1e-5), "{scaling}: {found}");
    }
}

#[test]
fn an_envelope_blends_any_number_of_joints() {
    let mut model = Model::rigid("root");
    model.joints.extend((1..10).map(|n| Joint::new("bone", Some(0), Vec3::Y * n as f32)));
    let weights: Vec<_> = (0..10).map(|joint| (joint, 0.1)).collect();
    let corners = [Vec3::X, Vec3::Y, Vec3::Z].map(|it| Vertex::at(it).weights(&weights));
    model.add(0, Material::new("m"), triangle(corners));
    let mut scene = import_j3d(&model.to_bytes(), &[]);
    scene.models[0].nodes[9].transform.translation.x = 50.;
    let bounds = scene.bounds().unwrap();
    assert!(bounds.min.abs_diff_eq(vec3(5., 0., 0.), 1e-4), "{bounds:?}");
    assert!(bounds.max.abs_diff_eq(vec3(6., 1., 1.), 1e-4), "{bounds:?}");
}

#[test]
fn billboards_turn_to_the_camera_and_keep_their_size() {
    let half = 0.5f32.sqrt();
    // From +X and 45 degrees above, the camera's right is -Z and its up leans towards -X.
    for (kind, up, out) in [(1, vec3(-half, half, 0.), vec3(half, half, 0.)), (2, Vec3::Y, Vec3::X)]
    {
        let mut model = Model::rigid("root");
        (model.joints[0].scale, model.joints[0].translation) = (vec3(2., 3., 4.), Vec3::splat(7.));
        let corners = [Vec3::X, Vec3::Y, Vec3::Z].map(Vertex::at);
        model.add(0, Material::new("m"), triangle(corners)).billboard = Some(kind);
        let mut viewer = Viewer::default();
        viewer.show(import_j3d(&model.to_bytes(), &[]), &options(""), Some("0,0,0,0,0,50"));
        viewer.apply(Command::SetCamera { camera: Some("0,0,0,90,45,50".into()) });

        let found = viewer.pose()[viewer.scene().models[0].meshes[0].bindings[0] as usize];
        let [x, y, z] = [Vec3::NEG_Z * 2., up * 3., out * 4.].map(|axis| axis.extend(0.));
        let expected = Mat4::from_cols(x, y, z, Vec3::splat(7.).extend(1.));
        assert!(found.abs_diff_eq(expected, 1e-4), "{kind}: {found}");
    }
}
