//! BLS, BLK and BLA, against values that are worked out here.

use glam::{Vec3, vec3};
use hexcavate_core::j3d::{self, Animation, BlendShapes};
use hexcavate_samples::j3d::{Cluster, Keys, Timing, bls};

fn cluster(points: &[Vec3]) -> Cluster {
    let shapes = (0..).zip(points).map(|(n, &point)| (format!("s{n}"), vec![point], Vec::new()));
    Cluster { positions: vec![7], shapes: shapes.collect(), ..Cluster::default() }
}

#[test]
fn each_cluster_skips_its_base_and_mixes_whole_positions() {
    let mirrored = [vec3(1., 2., 3.), vec3(-1., 2., -3.), vec3(1., -2., 3.)];
    let mut bytes = bls(&[cluster(&[Vec3::X, Vec3::Y]), cluster(&mirrored)]);
    // Official files have these for the sizes of the file and the block.
    bytes[8..12].copy_from_slice(&[0xcd, 0xcd, 0xcd, 0xed]);
    bytes[0x24..0x28].fill(0xcd);
    let file = BlendShapes::parse(&bytes).unwrap();
    assert_eq!((file.shape_count(), file.warnings.len()), (5, 0));
    let second = &file.clusters[1];
    assert_eq!((&second.positions[..], &second.shapes[2].name[..]), (&[7][..], "s2"));
    let mut weights = [1., 2., 5.];
    j3d::Cluster::normalise(&mut weights);
    assert_eq!(second.mixed_positions(&weights), [[0.5, -0.5, 1.5]]);
    let mut weights = [0., 1., -1.];
    j3d::Cluster::normalise(&mut weights);
    assert_eq!(weights, [1., 0., 0.]);
}

#[test]
fn normals_that_meet_are_smoothed_by_their_angle_from_the_mean() {
    let turned = |degrees: f32| vec3(degrees.to_radians().sin(), 0., degrees.to_radians().cos());
    let mut source = cluster(&[Vec3::ZERO]);
    source.shapes[0].2 = [20., -20., 35., -35., 50., -50.].map(|it| 3. * turned(it)).into();
    source.normal_groups = [0, 2, 4].map(|n| vec![[n, n], [n + 1, 0xffff]]).into();
    source.angles = [30., 40.];
    let cluster = &BlendShapes::parse(&bls(&[source])).unwrap().clusters[0];
    assert_eq!(cluster.normal_groups[1], [(2, Some(2)), (3, None)]);
    let normals = cluster.mixed_normals(&[1.]);
    assert_eq!(normals.len(), 6);
    for (normal, degrees) in normals.into_iter().zip([0., 0., 17.5, -17.5, 50., -50.]) {
        assert!(turned(degrees).abs_diff_eq(normal.into(), 1e-4), "{normal:?} {degrees}");
    }
}

#[test]
fn tracks_of_weights_are_counted_up_to_the_filler() {
    let timing = Timing::repeating(4);
    for count in 1..=17_u8 {
        let keyed: Vec<_> = (0..count).map(|n| Keys::ramp(4., 0., 2. * f32::from(n))).collect();
        let sampled: Vec<_> = (0..count).map(|n| vec![9., 9., f32::from(n)]).collect();
        for bytes in [timing.blk(&keyed), timing.bla(&sampled)] {
            let weights = Animation::parse(&bytes).unwrap().weights;
            assert!(weights.iter().map(|it| it.sample(2.)).eq((0..count).map(f32::from)));
        }
    }
}
