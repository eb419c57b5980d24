use glam::Vec3;
use hexcavate_core::{Result, Source, Span};
use hexcavate_document::outline::counted;
use hexcavate_scene::{
    Binding, ByteRange, Face, Layer, Material, Mesh, Model, Node, Options, Scene, Shading,
    StoredVertex, Topology, Transform,
};

use super::{CORNERS, COUNT, ENDIAN, INDEX, INDICES, JOIN, NUMBER, STRIDE, Seen, given, refusal};

/// Of vertices, and of indices.
const MOST: u64 = 200_000;
const MOST_BYTES: u64 = 64 << 20;
/// Other data that is taken for floats gives numbers beyond this, beside which the rest would be a speck.
const FARTHEST: f32 = 1e7;

#[derive(Clone, Copy)]
struct Number {
    kind: u8,
    len: usize,
    is_big: bool,
}

impl Number {
    fn named(name: &str, options: &Options) -> Self {
        let len = name[1..].parse::<usize>().unwrap_or(8) / 8;
        Self { kind: name.as_bytes()[0], len, is_big: ENDIAN.get(options) == "big" }
    }

    fn read(self, bytes: &[u8]) -> f64 {
        let (bytes, add) =
            (bytes[..self.len].iter(), |sum: u64, &byte: &u8| sum << 8 | u64::from(byte));
        let (raw, unused) = (
            if self.is_big { bytes.fold(0, add) } else { bytes.rev().fold(0, add) },
            64 - 8 * self.len,
        );
        match self.kind {
            b'u' => raw as f64,
            b'i' => ((raw << unused) as i64 >> unused) as f64,
            _ if self.len == 4 => f32::from_bits(raw as u32).into(),
            _ => f64::from_bits(raw),
        }
    }
}

fn counted_up_to_most(key: hexcavate_scene::Key, options: &Options) -> Result<Option<u64>> {
    match given(key, options)? {
        Some(count) if count > MOST => {
            Err(refusal(format!("{} is over the limit of {MOST}", key.name)))
        }
        count => Ok(count),
    }
}

fn vertices(source: &dyn Source, from: u64, options: &Options) -> Result<Vec<StoredVertex>> {
    let number = Number::named(NUMBER.get(options), options);
    let len = 3 * number.len as u64;
    let stride = given(STRIDE, options)?.filter(|&it| it > 0).unwrap_or(len);
    let count = counted_up_to_most(COUNT, options)?.unwrap_or(MOST);
    let bytes = source.read(Span::new(from, (count * stride + len).min(MOST_BYTES)))?;
    let vertex = |at: u64| {
        let own = bytes.get(usize::try_from(at).ok()?..)?.get(..len as usize)?;
        let position =
            Vec3::from([0, 1, 2].map(|axis| number.read(&own[axis * number.len..]) as f32));
        Some(StoredVertex { position, binding: 0, span: Span::new(from + at, len).into() })
    };
    Ok((0..count).map_while(|index| vertex(index * stride)).collect())
}

/// Each one's vertex, and the bytes that name it.
fn corners(
    source: &dyn Source,
    vertices: &[StoredVertex],
    options: &Options,
) -> Result<Vec<(u32, ByteRange)>> {
    let Some(start) = given(INDICES, options)? else {
        return Ok((0..).zip(vertices.iter().map(|it| it.span)).collect());
    };
    let (number, count) =
        (Number::named(INDEX.get(options), options), counted_up_to_most(CORNERS, options)?);
    let bytes = source.read(Span::new(start, count.unwrap_or(MOST) * number.len as u64))?;
    let all = (start..).step_by(number.len).zip(bytes.chunks_exact(number.len));
    let all = all.map(|(at, it)| (number.read(it) as u32, Span::new(at, number.len as u64).into()));
    Ok(all.take_while(|it| count.is_some() || (it.0 as usize) < vertices.len()).collect())
}

pub(super) fn of(
    source: &dyn Source,
    from: u64,
    is_joined: bool,
    options: &Options,
) -> Result<(Seen, String)> {
    let vertices = vertices(source, from, options)?;
    let reach = if NUMBER.get(options).starts_with('f') { FARTHEST } else { f32::MAX };
    let place = |index: u32| {
        Some(vertices.get(index as usize)?.position)
            .filter(|it| it.abs().cmplt(Vec3::splat(reach)).all())
    };
    let mut mesh = Mesh::new(
        Some(0),
        Layer::Surface,
        if is_joined { Topology::Triangles } else { Topology::Points },
    );
    let (mut faces, mut left_out) = (Vec::new(), 0);
    let mut add = |number: usize, corners: &[(u32, ByteRange)], shapes: &[&[usize]]| {
        let Some(places) = corners.iter().map(|it| place(it.0)).collect::<Option<Vec<_>>>() else {
            return left_out += 1;
        };
        let (first, last) = (Span::from(corners[0].1), Span::from(corners[corners.len() - 1].1));
        for shape in shapes {
            let normal = if let [a, b, c] = **shape {
                (places[b] - places[a]).cross(places[c] - places[a])
            } else {
                Vec3::Y
            };
            for &corner in *shape {
                mesh.indices.push(mesh.positions.len() as u32);
                mesh.positions.push(places[corner]);
                mesh.normals.push(normal.normalize_or(Vec3::Y));
                mesh.sources.push(corners[corner].0);
            }
            mesh.faces.push(faces.len() as u32);
        }
        let record = Span::between(first.start, last.end()).into();
        faces.push(Face { record, detail: ByteRange::default(), node: 0, number: number as u32 });
    };
    if is_joined {
        let corners = corners(source, &vertices, options)?;
        // Which side is the front is not known, so each is drawn.
        let shapes: [&[usize]; 4] = [&[0, 1, 2], &[2, 1, 0], &[0, 2, 3], &[3, 2, 0]];
        match JOIN.get(options) {
            "strip" => {
                corners.windows(3).enumerate().for_each(|(at, it)| add(at, it, &shapes[..2]))
            }
            "quads" => {
                corners.chunks_exact(4).enumerate().for_each(|(at, it)| add(at, it, &shapes))
            }
            _ => corners.chunks_exact(3).enumerate().for_each(|(at, it)| add(at, it, &shapes[..2])),
        }
    } else {
        (0..).zip(&vertices).for_each(|(at, it)| add(at as usize, &[(at, it.span)], &[&[0]]));
    }
    let noun = if is_joined { "face" } else { "point" };
    let mut about = format!("{}.", counted(faces.len(), noun));
    if left_out > 0 {
        about += &format!(" {left_out} more are left out, as too far off or no numbers.");
    }
    if vertices.len() as u64 == MOST {
        about += &format!(" Only the first {MOST} vertices are read.");
    }
    (mesh.bindings, mesh.edges) =
        (vec![0; mesh.positions.len()], vec![7; if is_joined { mesh.faces.len() } else { 0 }]);
    let shading = Shading::Basic { colour: [178, 184, 194], texture: None };
    let model = Model {
        nodes: vec![Node::new("bytes".into(), None, Transform::at(Vec3::ZERO))],
        bindings: vec![Binding::Node(0)],
        materials: vec![Material::new(NUMBER.get(options).into(), shading)],
        meshes: vec![mesh],
        faces,
        vertices: vertices
            .into_iter()
            .map(|it| StoredVertex {
                position: it.position.clamp(Vec3::splat(-reach), Vec3::splat(reach)),
                ..it
            })
            .collect(),
        ..Model::default()
    };
    Ok((Seen::Model(Box::new(Scene::of(model))), about))
}
