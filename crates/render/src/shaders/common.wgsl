// Put before every shader. Depth is reversed: nearer is greater.

struct View {
    clip_from_view: mat4x4f,
    view_from_world: mat4x4f,
    // When its alpha is 1, this colour replaces every material.
    plain: vec4f,
    grid_color: vec4f,
    // The point that the camera looks at, and its distance.
    focus: vec4f,
    // In device pixels.
    size: vec2f,
    // Device pixels in a CSS pixel.
    scale: f32,
    // 1, or 0 to leave surfaces unlit.
    lighting: f32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var pose: texture_2d<f32>;

const SLOTS_PER_ROW = 256u;

// A triangle with every corner here is not drawn.
const NOWHERE = vec4f(2.0, 2.0, 2.0, 1.0);

fn slot_texel(slot: u32, index: u32) -> vec4f {
    return textureLoad(pose, vec2u(slot % SLOTS_PER_ROW * 4u + index, slot / SLOTS_PER_ROW), 0);
}

fn is_shown(slot: u32) -> bool {
    return slot_texel(slot, 3u).x > 0.5;
}

// Takes a point (w = 1) or a direction (w = 0) from a slot's space to the camera's.
fn to_view(slot: u32, local: vec4f) -> vec4f {
    let world = local * mat3x4f(slot_texel(slot, 0u), slot_texel(slot, 1u), slot_texel(slot, 2u));
    return view.view_from_world * vec4f(world, local.w);
}

fn to_clip(slot: u32, position: vec3f) -> vec4f {
    return view.clip_from_view * to_view(slot, vec4f(position, 1.0));
}

// The corners of a square from -1 to 1, as a strip.
fn strip_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
}
