struct Material {
    // PREV, C0, C1 and C2.
    registers: array<vec4i, 4>,
    konsts: array<vec4i, 4>,
    colours: array<vec4f, 2>,
    ambients: array<vec4f, 2>,
    // Two rows for each matrix, in 1024ths, with its exponent in w.
    indirect_rows: array<vec4i, 6>,
    lod_biases: array<vec4f, 2>,
    fog_colour: vec4i,
    fog_start: f32,
    fog_rate: f32,
    // 1, or 0 while fog is off.
    fog_strength: f32,
    // A bit for each map that holds a copy of the frame.
    frame_copies: u32,
    // Below 1, the most light that channel 0 is given.
    exposure: f32,
    // Only those that the material uses are filled in.
    tex_matrices: array<mat3x4f, 8>,
}

struct Light {
    colour: vec4f,
    position: vec3f,
    direction: vec3f,
    angle: vec3f,
    falloff: vec3f,
}

struct Lighting {
    lights: array<Light, 8>,
    // 0, or 255 for full brightness.
    least: f32,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var<uniform> lighting: Lighting;
@group(2) @binding(0) var map0: texture_2d<f32>;
@group(2) @binding(1) var sampler0: sampler;
@group(2) @binding(2) var map1: texture_2d<f32>;
@group(2) @binding(3) var sampler1: sampler;
@group(2) @binding(4) var map2: texture_2d<f32>;
@group(2) @binding(5) var sampler2: sampler;
@group(2) @binding(6) var map3: texture_2d<f32>;
@group(2) @binding(7) var sampler3: sampler;
@group(2) @binding(8) var map4: texture_2d<f32>;
@group(2) @binding(9) var sampler4: sampler;
@group(2) @binding(10) var map5: texture_2d<f32>;
@group(2) @binding(11) var sampler5: sampler;
@group(2) @binding(12) var map6: texture_2d<f32>;
@group(2) @binding(13) var sampler6: sampler;
@group(2) @binding(14) var map7: texture_2d<f32>;
@group(2) @binding(15) var sampler7: sampler;
