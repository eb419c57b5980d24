"""Takes models through Blender and back, with a vertex moved and a mesh added.

    pip install bpy
    python tests/blender/round_trip.py PROGRAM MODEL...

PROGRAM is `hexcavate`, and each MODEL a path that it can export. Blender keeps its default
settings. What comes back is exported again, and measured in Blender against what was there.
"""

import json
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import bpy
from mathutils import Vector, kdtree

# Of the model's size. A file may hold its positions in 16 bits.
SLACK = 1e-3


def run(program: str, *arguments: object) -> str:
    done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout


def load(path: Path, is_still: bool = True) -> list[bpy.types.Object]:
    """Blender shows a file's first animation, so what is measured is loaded without any."""
    if is_still:
        whole = path.read_bytes()
        end = 20 + int.from_bytes(whole[12:16], "little")
        root = {key: value for key, value in json.loads(whole[20:end]).items() if key != "animations"}
        text = json.dumps(root).encode()
        text += b" " * (-len(text) % 4)
        head = struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(whole) - end, len(text), b"JSON")
        path = path.with_name("still.glb")
        path.write_bytes(head + text + whole[end:])
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path), loglevel=50)
    return meshes()


def meshes() -> list[bpy.types.Object]:
    """Without the shape that bones are drawn with."""
    return [it for it in bpy.context.scene.objects if it.type == "MESH" and it.material_slots]


def corners() -> list[Vector]:
    graph = bpy.context.evaluated_depsgraph_get()
    shown = [it.evaluated_get(graph) for it in meshes()]
    faces = [(it, face) for it in shown for face in it.data.polygons if face.area > 0]
    return [it.matrix_world @ it.data.vertices[at].co for it, face in faces for at in face.vertices]


def farthest(points: list[Vector], others: list[Vector]) -> float:
    tree = kdtree.KDTree(len(others))
    for index, point in enumerate(others):
        tree.insert(point, index)
    tree.balance()
    return max(tree.find(point)[2] for point in points)


def edit(largest: bpy.types.Object, lift: Vector, size: float) -> None:
    place = largest.data.vertices[0].co.copy()
    for vertex in largest.data.vertices:
        if vertex.co == place:
            vertex.co += lift
    bpy.ops.mesh.primitive_cube_add(size=0.2 * size, location=(size, 0, 0))
    material = bpy.data.materials.new("added")
    material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (1, 0, 0, 1)
    bpy.context.object.data.materials.append(material)


def trip(program: str, model: Path, folder: Path) -> bool:
    out, edited, again = (folder / name for name in ["out.glb", "edited.glb", "again.glb"])
    run(program, "export", model, "-o", out)
    objects = load(out)
    before = corners()
    size = max((point - before[0]).length for point in before)
    largest = max(objects, key=lambda it: len(it.data.vertices) * (it.matrix_world.determinant() != 0))
    name, lift = largest.name, largest.matrix_world.inverted().to_3x3() @ Vector((0, 0, 0.3 * size))
    edit(largest, lift, size)
    meant = corners()
    load(out, is_still=False)
    edit(bpy.data.objects[name], lift, size)
    bpy.ops.export_scene.gltf(filepath=str(edited))

    # A .ufo of the one change, laid over the game, gives a unit its textures and its script.
    if model.suffix.lower() == ".3do":
        mod = folder / "mod.ufo"
        run(program, "import", edited, "--into", model, "-o", mod, "--only-changes")
        changed = [mod / "objects3d" / model.name, "--mount", model.parent.parent]
    else:
        changed = [folder / model.name]
        changed[0].write_bytes(subprocess.run([program, "cat", "--decompress", model], capture_output=True, check=True).stdout)
        old = changed[0].rename(folder / f"old{model.suffix}")
        run(program, "import", edited, "--into", old, "-o", changed[0])
    run(program, "export", *changed, "-o", again, "--set=anim=")
    load(again)
    found = corners()
    error = max(farthest(meant, found), farthest(found, meant)) / size
    counts = [json.loads(run(program, "info", *it, "--json"))["triangles"] for it in [[model], changed]]
    # The edit itself must be well over what is allowed, or this would show nothing.
    is_well = error < SLACK < farthest(meant, before) / size / 10
    print(f"{'ok' if is_well else 'FAILED'} {model}: {counts[0]} to {counts[1]} triangles, off by {error:.1e}", file=sys.stderr)
    return is_well


if __name__ == "__main__":
    outcomes = []
    for name in sys.argv[2:]:
        with tempfile.TemporaryDirectory() as scratch:
            outcomes.append(trip(sys.argv[1], Path(name), Path(scratch)))
    sys.exit(not all(outcomes))
