//! Cuts the edges off a closed mesh of quads.

use glam::Vec3;

/// Returns each quad shrunk by `width`, and the polygons that close the gaps between them.
pub fn bevel(
    points: &[Vec3],
    quads: &[[usize; 4]],
    width: f32,
) -> (Vec<[Vec3; 4]>, Vec<Vec<Vec3>>) {
    let shrink = |quad: &[usize; 4]| {
        std::array::from_fn(|k| {
            let corner = points[quad[k]];
            let [a, b] = [1, 3].map(|step| (points[quad[(k + step) % 4]] - corner).normalize());
            corner + (a + b) * width / a.cross(b).length()
        })
    };
    let shrunk: Vec<[Vec3; 4]> = quads.iter().map(shrink).collect();
    if width == 0. {
        return (shrunk, Vec::new());
    }

    // A corner is (quad, place in it), and also stands for the edge that leaves it.
    let corners = || (0..quads.len()).flat_map(|quad| (0..4).map(move |k| (quad, k)));
    let next = |(quad, k): (usize, usize)| (quad, (k + 1) % 4);
    let point = |(quad, k): (usize, usize)| quads[quad][k];
    let moved = |(quad, k): (usize, usize)| shrunk[quad][k];
    let twin = |edge| {
        corners()
            .find(|&other| point(other) == point(next(edge)) && point(next(other)) == point(edge))
            .expect("the mesh is closed")
    };

    let mut gaps = Vec::new();
    for edge in corners().filter(|&edge| point(edge) < point(next(edge))) {
        gaps.push([next(edge), edge, next(twin(edge)), twin(edge)].map(moved).to_vec());
    }
    for index in 0..points.len() {
        let around: Vec<_> = corners().filter(|&corner| point(corner) == index).collect();
        let fan = std::iter::successors(Some(around[0]), |&corner| Some(next(twin(corner))));
        let mut cap: Vec<Vec3> = fan.take(around.len()).map(moved).collect();
        cap.reverse();
        gaps.push(cap);
    }
    (shrunk, gaps)
}
