struct Material {
    color: vec3f,
    crisp: f32,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var picture: texture_2d<f32>;
@group(1) @binding(2) var picture_sampler: sampler;

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    @location(1) uv: vec2f,
    @location(2) warp: vec4f,
}

@vertex
fn surface_vertex(
    @location(0) position: vec3f,
    @location(1) binding: u32,
    @location(2) normal: vec3f,
    @location(3) uv: vec2f,
    @location(4) warp: vec4f,
    @location(5) first_slot: u32,
) -> Surface {
    let slot = first_slot + binding;
    return Surface(to_clip(slot, position), to_view(slot, vec4f(normal, 0.0)).xyz, uv, warp);
}

// Solves p = uv + u * v * bend, by the root that stays exact as the bend goes to zero.
fn unwarp(p: vec2f, bend: vec2f, flip: vec2f) -> vec2f {
    let skew = p.x * bend.y - p.y * bend.x;
    let root = sqrt(max((1.0 + skew) * (1.0 + skew) + 4.0 * bend.x * p.y, 0.0));
    let uv = 2.0 * p / max(vec2f(1.0 - skew, 1.0 + skew) + root, vec2f(1e-6));
    return mix(uv, 1.0 - uv, flip);
}

// Confines the blend between magnified texels to the one pixel where they meet.
fn sharpen(texel: vec2f, per_pixel: vec2f) -> vec2f {
    let seam = round(texel);
    let blend = clamp(per_pixel, vec2f(1e-4), vec2f(1.0));
    return seam + clamp((texel - seam) / blend, vec2f(-0.5), vec2f(0.5));
}

// Anisotropic filtering, done here because some drivers' own blurs magnified texels.
fn filtered(uv: vec2f) -> vec4f {
    const TAPS = 4.0;
    let size = vec2f(textureDimensions(picture));
    let dx = dpdx(uv) * size;
    let dy = dpdy(uv) * size;
    let major = select(dy, dx, length(dx) > length(dy));
    let width = max(max(min(length(dx), length(dy)), length(major) / TAPS), 1.0);
    let spread = major * (1.0 - width / max(length(major), width));

    var sum = vec4f(0.0);
    for (var tap = 0.0; tap < TAPS; tap += 1.0) {
        let texel = uv * size + spread * (tap / (TAPS - 1.0) - 0.5);
        let at = mix(texel, sharpen(texel, abs(dx) + abs(dy)), material.crisp);
        sum += textureSampleLevel(picture, picture_sampler, at / size, log2(width));
    }
    return sum / TAPS;
}

@fragment
fn surface_fragment(in: Surface) -> @location(0) vec4f {
    let texel = filtered(unwarp(in.uv, in.warp.xy, in.warp.zw));
    var color = view.plain.rgb;
    if view.plain.a == 0.0 {
        if texel.a < 0.5 {
            discard;
        }
        color = material.color * texel.rgb / texel.a;
    }
    return vec4f(color * brightness(in.normal), 1.0);
}
