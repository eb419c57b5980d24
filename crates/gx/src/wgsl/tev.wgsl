const ZERO = vec3i(0);
const HALF = vec3i(128);
const ONE = vec3i(255);

// A combiner sees only the low 8 bits of a, b and c.
fn low_rgb(value: vec3i) -> vec3i { return value & ONE; }
fn low_alpha(value: i32) -> i32 { return value & 255; }

fn lerp_rgb(a: vec3i, b: vec3i, c: vec3i, scale: i32, rounding: i32) -> vec3i {
    let share = (c & ONE) + ((c & ONE) >> vec3u(7u));
    return (((a & ONE) * (256 - share) + (b & ONE) * share) * scale + rounding) >> vec3u(8u);
}

fn lerp_alpha(a: i32, b: i32, c: i32, scale: i32, rounding: i32) -> i32 {
    let share = (c & 255) + ((c & 255) >> 7u);
    return (((a & 255) * (256 - share) + (b & 255) * share) * scale + rounding) >> 8u;
}

fn clamp_rgb(value: vec3i) -> vec3i { return clamp(value, ZERO, ONE); }
fn clamp_alpha(value: i32) -> i32 { return clamp(value, 0, 255); }

// Unclamped results saturate at what a register holds.
fn limit_rgb(value: vec3i) -> vec3i { return clamp(value, vec3i(-1024), vec3i(1023)); }
fn limit_alpha(value: i32) -> i32 { return clamp(value, -1024, 1023); }

// What the comparisons compare.
fn r8(value: vec3i) -> i32 { return value.r & 255; }
fn gr16(value: vec3i) -> i32 { return dot(value & ONE, vec3i(1, 256, 0)); }
fn bgr24(value: vec3i) -> i32 { return dot(value & ONE, vec3i(1, 256, 65536)); }

// Multisampling can interpolate beyond a triangle, and so beyond a byte.
fn to_bytes(value: vec4f) -> vec4i { return vec4i(clamp(value, vec4f(0.0), vec4f(255.0)) + 0.5); }

fn widen_bump(alpha: i32) -> vec4i { return vec4i(alpha | (alpha >> 5u)); }

fn lod_bias(map: i32) -> f32 { return material.lod_biases[map / 4][map % 4]; }

fn texel(map: texture_2d<f32>, how: sampler, uv: vec2f, bias: f32) -> vec4i {
    return vec4i(textureSampleBias(map, how, uv, bias) * 255.0 + 0.5);
}

fn project(stq: vec3f) -> vec2f {
    return select(stq.xy / stq.z, clamp(stq.xy / 2.0, vec2f(-1.0), vec2f(1.0)), stq.z == 0.0);
}

fn flatten(stq: vec3f) -> vec3f { return vec3f(stq.xy, 1.0); }

fn fog(pixel: vec4i, density: f32) -> vec4i {
    let share = i32(density * material.fog_strength * 256.0);
    let mixed = (pixel.rgb * (256 - share) + material.fog_colour.rgb * share) >> vec3u(8u);
    return vec4i(mixed, pixel.a);
}

fn emboss(light: i32, position: vec3f, world_from_local: mat3x4f, b: vec3f, t: vec3f) -> vec3f {
    let towards = unit(lighting.lights[light].position - position);
    let along_s = turn_to_view(vec4f(b, 0.0) * world_from_local);
    let along_t = turn_to_view(vec4f(t, 0.0) * world_from_local);
    return vec3f(dot(towards, along_s), dot(towards, along_t), 0.0);
}
