@group(1) @binding(0) var<uniform> color: vec3f;

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    // How much of the second and third corners a point has.
    @location(1) shares: vec2f,
}

struct Vertex {
    @location(0) position: vec3f,
    @location(1) binding: u32,
    @location(2) normal: vec3f,
    @location(3) shares: vec2f,
    @location(5) first_slot: u32,
}

@vertex
fn outlined_vertex(in: Vertex) -> Surface {
    let slot = in.first_slot + in.binding;
    return Surface(to_clip(slot, in.position), to_view(slot, vec4f(in.normal, 0.0)).xyz, in.shares);
}

// 1 on an edge. Edges fade where triangles are so small that they would blot out the colour.
fn edge(shares: vec2f) -> f32 {
    let all = vec3f(shares, 1.0 - shares.x - shares.y);
    let step = max(fwidth(all), vec3f(1e-6));
    let pixels = all / step / view.scale;
    let size = 1.0 / (min(step.x, min(step.y, step.z)) * view.scale);
    return saturate(1.1 - min(pixels.x, min(pixels.y, pixels.z))) * saturate(size / 14.0);
}

@fragment
fn solid_fragment(in: Surface) -> @location(0) vec4f {
    let own = mix(color, view.plain.rgb, view.plain.a) * brightness(in.normal);
    return vec4f(own * (1.0 - 0.45 * edge(in.shares)), 1.0);
}

struct Tint {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

// Its depth is as `Shading::lifted` gives.
@fragment
fn tint_fragment(in: Surface) -> Tint {
    let lens = view.clip_from_view;
    var depth = in.clip.z + 60.0 * abs(lens[2].z);
    if lens[3].w == 0.0 {
        let distance = 1.0 / in.clip.w;
        depth = lens[3].z / max(distance * 0.99 - 25.0, distance * 0.5) - lens[2].z;
    }
    let line = edge(in.shares);
    let own = color * brightness(in.normal) * (1.0 - 0.6 * line);
    return Tint(vec4f(own, 0.5 + 0.4 * line), min(depth, 1.0));
}
