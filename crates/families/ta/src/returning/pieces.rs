//! A GLB's nodes as pieces. A piece has only a place, so rotation and scale go into its vertices.

use glam::{DMat4, DVec3, Vec3};
use hexcavate_core::Result;
use hexcavate_core::ta::write::NewPiece;
use hexcavate_gltf::HOLDER;
use hexcavate_gltf::read::{Glb, Node, match_names, matrix, without_number};
use hexcavate_scene::{Model, Transform};

use super::kept::{Corner, Kept};

pub(super) struct Pieces {
    pub(super) pieces: Vec<NewPiece>,
    pub(super) kept: Vec<Kept>,
    /// Where each lies in the model, in scene space and the game's units.
    pub(super) places: Vec<DVec3>,
    /// For each node, its piece and `model_from_node`.
    pub(super) of_node: Vec<(usize, DMat4)>,
    /// The names of the old model's that it lacks.
    pub(super) lost: Vec<String>,
}

/// File space is left-handed, in 16.16 fixed point.
pub(super) fn fixed(point: DVec3, node: &Node) -> Result<Corner> {
    let stored = (point * DVec3::new(65536.0, 65536.0, -65536.0)).round();
    match stored.abs().cmple(DVec3::splat(i32::MAX.into())).all() {
        true => Ok(stored.as_ivec3().into()),
        false => Err(node.refusal(format!(
            "reaches {:.0} units from its origin; the format's limit is 32767",
            point.abs().max_element()
        ))),
    }
}

fn is_near(a: Transform, b: Transform) -> bool {
    a.translation.abs_diff_eq(b.translation, 1e-2) && a.rotation.dot(b.rotation).abs() > 1.0 - 1e-6
}

impl Pieces {
    pub(super) fn of(glb: &Glb, old: Option<&Model>, units_per_metre: f64) -> Result<Self> {
        let nodes = &glb.nodes;
        let holds_mesh = |it: &Node| {
            let name = without_number(&it.name).strip_suffix(HOLDER);
            it.extras.is_none()
                && it.parent.is_some_and(|parent| Some(without_number(&nodes[parent].name)) == name)
        };
        let holds_all = |it: &Node| {
            let is_bare = it.parent.is_none() && it.primitives.is_empty() && it.extras.is_none();
            is_bare && matches!(without_number(&it.name), "model" | "scene")
        };
        let is_piece =
            |it: &Node| !(it.is_idle || holds_mesh(it) || holds_all(it) || it.skin.is_some());
        let mut order: Vec<_> = (0..nodes.len()).filter(|&it| is_piece(&nodes[it])).collect();
        let old_names: Vec<_> = old.iter().flat_map(|it| &it.nodes).map(|it| &*it.name).collect();
        let mut fellows = vec![None; nodes.len()];
        let found =
            match_names(&old_names, &Vec::from_iter(order.iter().map(|&it| &*nodes[it].name)));
        order.iter().zip(found).for_each(|(&node, fellow)| fellows[node] = fellow);
        let mut lost: Vec<_> = old_names.iter().map(|&it| Some(it.to_owned())).collect();
        fellows.iter().flatten().for_each(|&it| lost[it] = None);

        // Blender sorts children by name. The game's root has no sibling, so others hang from it.
        let above = |node: usize| glb.ancestry(node).skip(1).find(|&it| is_piece(&nodes[it]));
        let rank = |node: usize| fellows[node].unwrap_or(usize::MAX);
        let root = order.iter().copied().filter(|&it| above(it).is_none()).min_by_key(|&it| {
            let is_new = nodes[it].extras.is_none();
            (rank(it), is_new, is_new && !nodes[it].name.eq_ignore_ascii_case("base"))
        });
        order.sort_by_cached_key(|&it| {
            (
                glb.ancestry(it).filter(|&it| is_piece(&nodes[it])).count(),
                Some(it) != root,
                rank(it),
            )
        });

        let kept_of = |node: usize| {
            let text =
                nodes[node].extras.as_ref().or_else(|| old?.extras.get(&(fellows[node]? as u32)));
            text.and_then(|it| serde_json::from_str::<Kept>(it).ok()).unwrap_or_default()
        };
        let mut kept: Vec<_> = (0..nodes.len()).map(kept_of).collect();
        // An export stands as its script has it, unless that was turned off or has been undone.
        let votes = nodes.iter().zip(&kept).filter_map(|(node, kept)| {
            let (rest, shown) = kept.pose?;
            Some(
                i32::from(is_near(node.transform, shown))
                    - i32::from(is_near(node.transform, Transform::at(rest))),
            )
        });
        let is_posed = votes.sum::<i32>() >= 0;
        let mut of_node = Vec::<(usize, DMat4)>::new();
        for (node, kept) in nodes.iter().zip(&kept) {
            let local = match kept.pose.filter(|_| is_posed) {
                Some((rest, shown)) => {
                    let Transform { scale, rotation, translation } = node.transform;
                    let rotation = if is_near(
                        Transform { translation: shown.translation, ..node.transform },
                        shown,
                    ) {
                        Default::default()
                    } else {
                        shown.rotation.inverse() * rotation
                    };
                    let moved = translation - shown.translation;
                    matrix(Transform { scale, rotation, translation: rest + moved })
                }
                // That is how it is hidden.
                None if holds_mesh(node) && node.transform.scale == Vec3::ZERO => DMat4::IDENTITY,
                None => node.local,
            };
            let above = node
                .parent
                .map_or(DMat4::from_scale(DVec3::splat(units_per_metre)), |it| of_node[it].1);
            of_node.push((0, above * local));
        }

        let mut own = Self {
            pieces: Vec::new(),
            kept: Vec::new(),
            places: Vec::new(),
            of_node,
            lost: lost.into_iter().flatten().collect(),
        };
        for &index in &order {
            let (node, place, mut piece) =
                (&nodes[index], own.of_node[index].1.w_axis.truncate(), NewPiece::default());
            piece.name = fellows[index].map_or(&*node.name, |it| old_names[it]).to_owned();
            piece.parent = above(index).map_or(0, |it| own.of_node[it].0);
            piece.origin =
                fixed(place - own.places.get(piece.parent).copied().unwrap_or_default(), node)?;
            own.of_node[index].0 = own.pieces.len();
            own.add(piece, std::mem::take(&mut kept[index]), place);
        }
        for index in (0..nodes.len()).filter(|&it| !is_piece(&nodes[it])) {
            own.of_node[index].0 = above(index).map_or(0, |it| own.of_node[it].0);
        }
        Ok(own)
    }

    fn add(&mut self, piece: NewPiece, kept: Kept, place: DVec3) {
        self.pieces.push(piece);
        self.kept.push(kept);
        self.places.push(place);
    }
}
