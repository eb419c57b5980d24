//! Models that go out as a GLB and come back, against themselves as the readers give them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use glam::{IVec3, Quat, Vec3};
use hexcavate_core::Format;
use hexcavate_document::{Descend, Incoming, Purpose, Walk};
use hexcavate_engine::Explorer;
use hexcavate_render::{Snapshot, snapshot};
use hexcavate_samples::{corpus, games};
use hexcavate_scene::{Layer, Options, Scene};
use hexcavate_vfs::{File, disk};
use pollster::block_on;

pub fn options(query: &str) -> Options {
    let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
    pairs.map(|(key, value)| (key.into(), value.into())).collect()
}

pub fn exported(explorer: &Explorer, path: &str, query: &str) -> Vec<u8> {
    block_on(explorer.export(explorer.context(path, &options(query), Purpose::Export)))
        .unwrap()
        .bytes
}

/// The scene of the file at `path`, if it held these bytes.
pub fn scene_of(explorer: &Explorer, path: &str, bytes: &[u8]) -> Scene {
    let file = File { contents: Rc::new(bytes.to_vec()), ..block_on(explorer.open(path)).unwrap() };
    file.check().unwrap();
    let cx = explorer.context(path, &options("anim=&script=0"), Purpose::Export);
    block_on(explorer.load_file(&file, &cx)).unwrap().scene().unwrap()
}

/// Bends every node by an angle that its name gives.
fn bent(mut scene: Scene) -> Scene {
    for node in scene.models[0].nodes.iter_mut().filter(|it| it.parent.is_some()) {
        let seed =
            crc32fast::hash(node.name.as_bytes()).to_le_bytes().map(|it| f32::from(it) / 500.0);
        node.transform.rotation *= Quat::from_scaled_axis(Vec3::from_slice(&seed));
    }
    scene
}

/// A corner's place, and then its other numbers.
type Corner = (Vec3, Vec<f32>);

/// Those that have an area, each with its material's name.
fn triangles(scene: &Scene, has_normals: bool) -> Vec<(String, [Corner; 3])> {
    let (model, pose, mut all) = (&scene.models[0], scene.pose(), Vec::new());
    for mesh in model.meshes.iter().filter(|it| it.layer == Layer::Surface) {
        let corner = |&vertex: &u32| {
            let at = vertex as usize;
            let normal = mesh.normals.get(at).filter(|_| has_normals).map(|&it| {
                let matrix = pose[mesh.bindings[at] as usize];
                // glTF has no normal of no length, and an export points those up.
                matrix
                    .inverse()
                    .transpose()
                    .transform_vector3(it.normalize_or(Vec3::Y))
                    .normalize_or_zero()
                    .to_array()
            });
            let uvs = mesh.uvs.iter().filter_map(|set| set.get(at)).flat_map(|it| it.to_array());
            let colours =
                mesh.colours.iter().filter_map(|set| set.get(at)).flatten().map(|&it| it.into());
            (
                mesh.position(vertex, &pose),
                uvs.chain(colours).chain(normal.into_iter().flatten()).collect(),
            )
        };
        for [a, b, c] in mesh.indices.as_chunks().0.iter().map(|it| it.each_ref().map(corner)) {
            let name = model.materials[mesh.material.unwrap() as usize].name.to_lowercase();
            let stored = [&a, &b, &c].map(|it| it.0);
            let is_whole = (0..3).all(|at| stored[at] != stored[(at + 1) % 3]);
            all.extend(is_whole.then_some((name, [a, b, c])));
        }
    }
    all
}

/// How many of the triangles of either have no fellow in the other.
pub fn strays(old: &Scene, new: &Scene, has_normals: bool) -> usize {
    let slack =
        2e-3 + 2e-5 * old.bounds().map_or(0.0, |it| it.min.abs().max(it.max.abs()).max_element());
    let cell = |own: &[Corner; 3]| {
        (own.iter().map(|it| it.0).sum::<Vec3>() / (8.0 * slack)).floor().as_ivec3()
    };
    let mut waiting = HashMap::<_, Vec<_>>::new();
    triangles(new, has_normals)
        .into_iter()
        .for_each(|it| waiting.entry(cell(&it.1)).or_default().push(it));
    let is_same = |a: &Corner, b: &Corner| {
        a.0.abs_diff_eq(b.0, slack)
            && a.1.len() == b.1.len()
            && a.1.iter().zip(&b.1).all(|(a, b)| (a - b).abs() < 5e-3)
    };
    let mut lost = 0;
    for (name, own) in triangles(old, has_normals) {
        let is_fellow = |it: &(String, [Corner; 3])| {
            it.0 == name
                && (0..3).any(|turn| (0..3).all(|at| is_same(&own[at], &it.1[(at + turn) % 3])))
        };
        let mut near = (0..27).map(|it| cell(&own) + IVec3::new(it % 3, it / 3 % 3, it / 9) - 1);
        lost += usize::from(!near.any(|cell| {
            waiting.get_mut(&cell).is_some_and(|all| {
                all.iter().position(is_fellow).map(|at| all.swap_remove(at)).is_some()
            })
        }));
    }
    lost + waiting.values().map(Vec::len).sum::<usize>()
}

/// The share of pixels that differ visibly.
fn difference(old: Scene, new: Scene) -> f32 {
    let bounds = old.bounds().map_or((Vec3::ZERO, 1.0), |it| (it.center(), it.radius().max(1e-3)));
    let (eye, target) =
        (Some((bounds.0 + bounds.1 * Vec3::new(1.5, 1.2, 2.0)).into()), Some(bounds.0.into()));
    let request = Snapshot { size: [96; 2], samples: Some(1), eye, target, ..Snapshot::default() };
    let [old, new] = [old, new].map(|scene| snapshot(scene, &request).unwrap());
    let differs = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 8);
    old.chunks(4).zip(new.chunks(4)).filter(differs).count() as f32 / (96.0 * 96.0)
}

fn geometry_size(file: &[u8]) -> usize {
    let size = |at: usize| u32::from_be_bytes(file[at + 4..at + 8].try_into().unwrap()) as usize;
    let starts = std::iter::successors(Some(0x20), |&at| {
        Some(at + size(at)).filter(|it| it + 8 <= file.len())
    });
    let is_geometry = |&at: &usize| {
        [b"VTX1", b"EVP1", b"DRW1", b"SHP1"].iter().any(|it| file[at..].starts_with(*it))
    };
    starts.take(9).filter(is_geometry).map(size).sum()
}

/// Gives what went wrong. One model in `drawn_every` is drawn too.
fn round_trips(folder: Option<PathBuf>, drawn_every: usize) -> Vec<String> {
    let Some(folder) = folder else { return Vec::new() };
    let explorer = block_on(Explorer::mount(vec![disk::mount(&folder).unwrap()])).unwrap();
    let (mut walk, mut faults) =
        (Walk::inside(explorer.tree.root(), Descend::Archives), Vec::new());
    let (mut count, mut drawn, mut sizes, mut most) = (0, 0, [0; 2], 0.0_f32);
    while let Some(found) = block_on(walk.next()) {
        let Ok(hexcavate_document::Found { path, entry, .. }) = found else { continue };
        let is_model = |it: &File| {
            matches!(it.format, Format::ThreeDo | Format::Bmd | Format::Bdl) && it.check().is_ok()
        };
        let is_named =
            matches!(Format::from_name(&path), Format::ThreeDo | Format::Bmd | Format::Bdl);
        let Some(file) = is_named.then(|| block_on(entry.open()).ok()).flatten().filter(is_model)
        else {
            continue;
        };
        let (bytes, is_j3d) = (file.contents.read_all().unwrap(), file.format != Format::ThreeDo);
        let incoming = Incoming::new("a.glb", Rc::new(exported(&explorer, &path, "anim=")));
        let cx = explorer.context(&path, &options("anim="), Purpose::Export);
        count += 1;
        let done = match block_on(explorer.import(&incoming, &cx)) {
            Ok(done) => done,
            Err(error) => {
                faults.push(format!("{path}: {error}"));
                continue;
            }
        };
        let [old, new] = [&bytes[..], &done.bytes].map(|it| scene_of(&explorer, &path, it));
        let poses = [[old.clone(), new.clone()], [old, new].map(bent)];
        let lost = poses.each_ref().map(|[old, new]| strays(old, new, is_j3d));
        faults.extend((lost != [0; 2]).then(|| format!("{path}: {lost:?} triangles differ")));
        if is_j3d {
            let [old, new] = [&bytes[..], &done.bytes].map(geometry_size);
            (sizes, most) = ([sizes[0] + old, sizes[1] + new], most.max(new as f32 / old as f32));
            faults.extend(
                (100 * new > 115 * old).then(|| format!("{path}: {old} bytes became {new}")),
            );
        }
        if count % drawn_every == 0 {
            let shares = poses.map(|[old, new]| difference(old, new));
            faults.extend(
                shares
                    .iter()
                    .any(|&it| it > 0.005)
                    .then(|| format!("{path}: {shares:?} of the pixels differ")),
            );
            drawn += 1;
        }
    }
    eprintln!(
        "{}: {count} models, {drawn} drawn, {} faults; bytes {sizes:?}, at most {most} times",
        folder.display(),
        faults.len()
    );
    assert!(count > 0);
    faults
}

#[test]
fn the_corpus_comes_back() {
    assert_eq!(
        [round_trips(corpus("j3d"), 4), round_trips(corpus("ta/game"), 12)].concat(),
        [""; 0]
    );
}

#[test]
fn real_units_come_back() {
    let faults =
        ["total-annihilation", "escalation"].map(|game| round_trips(games(game), 25)).concat();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn real_gamecube_models_come_back() {
    let all =
        ["wind-waker-mods", "double-dash", "galaxy", "sunshine", "twilight-princess", "wind-waker"];
    let faults = all.map(|game| round_trips(games(game), 25)).concat();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
