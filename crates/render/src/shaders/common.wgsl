// Part of every shader. Depth is reversed: nearer is greater.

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
    // 1 if the alpha of the frame's copy is the refracting surfaces' mask.
    has_mask: u32,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var pose: texture_2d<f32>;

const SLOTS_PER_ROW = 256u;

// A triangle with every corner here is not drawn.
const NOWHERE = vec4f(2.0, 2.0, 2.0, 1.0);

// The rows of a slot's matrix, so a vector multiplies it from the left.
fn slot_matrix(slot: u32) -> mat3x4f {
    let at = vec2u(slot % SLOTS_PER_ROW * 3u, slot / SLOTS_PER_ROW);
    return mat3x4f(
        textureLoad(pose, at, 0),
        textureLoad(pose, at + vec2u(1u, 0u), 0),
        textureLoad(pose, at + vec2u(2u, 0u), 0),
    );
}

// Like `normalize`, but zero stays zero.
fn unit(vector: vec3f) -> vec3f {
    return vector / max(length(vector), 1e-20);
}

// Applies the inverse transpose, by cofactors so that a scale of zero does no harm.
fn turn_normal(rows: mat3x4f, normal: vec3f) -> vec3f {
    let x = rows[0].xyz;
    let y = rows[1].xyz;
    let z = rows[2].xyz;
    let turned = normal * mat3x3f(cross(y, z), cross(z, x), cross(x, y));
    return unit(select(turned, -turned, dot(x, cross(y, z)) < 0.0));
}

fn turn_to_view(direction: vec3f) -> vec3f {
    return (view.view_from_world * vec4f(direction, 0.0)).xyz;
}

// Takes a point (w = 1) or a direction (w = 0) from a slot's space to the camera's.
fn to_view(slot: u32, local: vec4f) -> vec4f {
    return view.view_from_world * vec4f(local * slot_matrix(slot), local.w);
}

fn to_clip(slot: u32, position: vec3f) -> vec4f {
    return view.clip_from_view * to_view(slot, vec4f(position, 1.0));
}

// The corners of a square from -1 to 1, as a strip.
fn strip_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
}
