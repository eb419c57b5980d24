// A stroke is a quad with a round-ended line painted on it. Lengths are in device pixels.
struct Mark {
    @builtin(position) @invariant clip: vec4f,
    @location(0) color: vec4f,
    @location(1) through: f32,
    // Along and across the line, from its start.
    @location(2) place: vec2f,
    @location(3) length: f32,
    @location(4) radius: f32,
}

// A point with no slot is in the world's space already.
fn pinned_to_clip(slot: u32, position: vec3f) -> vec4f {
    if slot == 0xffffffffu {
        return view.clip_from_view * (view.view_from_world * vec4f(position, 1.0));
    }
    return to_clip(slot, position);
}

@vertex
fn fill_vertex(
    @location(0) position: vec3f,
    @location(1) slot: u32,
    @location(2) color: vec4f,
    @location(3) through: f32,
) -> Mark {
    var clip = to_clip(slot, position);
    // Just in front of the face that it tints.
    clip.z *= 1.0005;
    return Mark(clip, color, through, vec2f(0.0), 0.0, 1.0);
}

// Slides `end` along the line to the near plane, if it lies beyond it.
fn cut_at_near_plane(end: vec4f, other: vec4f) -> vec4f {
    let inside = end.w - end.z;
    if inside >= 0.0 {
        return end;
    }
    return mix(end, other, inside / (inside - (other.w - other.z)));
}

@vertex
fn stroke_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) start_position: vec3f,
    @location(1) start_slot: u32,
    @location(2) end_position: vec3f,
    @location(3) end_slot: u32,
    @location(4) color: vec4f,
    @location(5) through: f32,
    @location(6) width: f32,
) -> Mark {
    let a = pinned_to_clip(start_slot, start_position);
    let b = pinned_to_clip(end_slot, end_position);
    return stroke(index, a, b, color, through, width, 2.0);
}

// One corner of the quad round a line between two points of clip space. It stays clear of
// faces that rise beside it with a slope of up to `clearance`.
fn stroke(index: u32, a: vec4f, b: vec4f, color: vec4f, through: f32, width: f32, clearance: f32) -> Mark {
    if a.w <= a.z && b.w <= b.z {
        return Mark(NOWHERE, color, through, vec2f(0.0), 0.0, 0.0);
    }
    let start_clip = cut_at_near_plane(a, b);
    let end_clip = cut_at_near_plane(b, a);
    let to_pixels = vec3f(view.size / 2.0, 1.0);
    let start = start_clip.xyz / start_clip.w * to_pixels;
    let end = end_clip.xyz / end_clip.w * to_pixels;

    let span = distance(start.xy, end.xy);
    let along = select(vec2f(1.0, 0.0), (end.xy - start.xy) / span, span > 1e-3);
    let radius = width * view.scale / 2.0;
    let corner = strip_corner(index);
    let at_end = corner.x > 0.0;
    let offset = corner * (radius + 0.5);
    let point = select(start, end, at_end);
    let pixel = point.xy + along * offset.x + vec2f(-along.y, along.x) * offset.y;

    // Lifted by about its own width, so that the faces beside a line do not cut into it.
    let lift = clearance * (radius + 1.0) / (view.clip_from_view[1].y * to_pixels.y);
    let clip = vec4f(pixel / to_pixels.xy, min(point.z * (1.0 + lift), 1.0), 1.0);
    return Mark(clip, color, through, offset + vec2f(select(0.0, span, at_end), 0.0), span, radius);
}

fn covered(in: Mark) -> f32 {
    let nearest = vec2f(clamp(in.place.x, 0.0, in.length), 0.0);
    return saturate(in.radius + 0.5 - distance(in.place, nearest));
}

@fragment
fn direct(in: Mark) -> @location(0) vec4f {
    return vec4f(in.color.rgb, in.color.a * covered(in));
}

@fragment
fn through(in: Mark) -> @location(0) vec4f {
    return vec4f(in.color.rgb, in.through * covered(in));
}
