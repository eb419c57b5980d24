//! Under water, the game gives MA01 materials an alpha test and has them write depth. That takes
//! another pipeline, which rules may not ask for. So each such shape has a twin to switch to.

use hexcavate_scene::{Mesh, Model, Shading};
use serde::{Deserialize, Serialize};

use crate::codes::Code;

/// Each pair is for above the water, and for below.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Twin {
    materials: [usize; 2],
    shapes: [usize; 2],
}

/// `spared` are shapes that something else shows and hides.
pub(crate) fn add_twins(model: &mut Model, codes: &[(usize, Code)], spared: &[usize]) -> Vec<Twin> {
    let mut twins = Vec::new();
    // From the last, so that each twin can take the next place in the order of drawing.
    for index in (0..model.meshes.len()).rev() {
        let mesh = &model.meshes[index];
        let (Some(material), Some(shape)) = (mesh.material, mesh.shape) else { continue };
        let (material, shape) = (material as usize, shape as usize);
        let is_coded = codes.contains(&(material, Code::NEAR_WATER));
        if !is_coded || !model.shapes[shape].visible || spared.contains(&shape) {
            continue;
        }
        let mut below = model.materials[material].clone();
        let Shading::Gx(state) = &mut below.shading else { continue };
        // Greater than 128, and at most 255.
        let test = &mut state.program.alpha_test;
        (test.functions, test.references, test.op) = ([4, 3], [128, 255], 0);
        state.depth.write = true;

        let twin = Twin {
            materials: [material, model.materials.len()],
            shapes: [shape, model.shapes.len()],
        };
        let [material, shape] = [twin.materials[1], twin.shapes[1]].map(|it| Some(it as u32));
        model.meshes.insert(index + 1, Mesh { material, shape, ..mesh.clone() });
        model.materials.push(below);
        model.shapes.push(model.shapes[twin.shapes[0]].clone());
        twin.show(model, false);
        twins.push(twin);
    }
    twins
}

impl Twin {
    /// Shows one of the two. Clips and codes drive only the first, so the second follows it.
    pub fn show(&self, model: &mut Model, is_under_water: bool) {
        model.shapes[self.shapes[0]].visible = !is_under_water;
        model.shapes[self.shapes[1]].visible = is_under_water;
        if let Ok([above, below]) = model.materials.get_disjoint_mut(self.materials)
            && let (Shading::Gx(above), Shading::Gx(below)) = (&above.shading, &mut below.shading)
        {
            (below.registers, below.konsts) = (above.registers, above.konsts);
            (below.tex_matrices, below.maps) = (above.tex_matrices, above.maps);
            below.material_colours = above.material_colours;
        }
    }
}
