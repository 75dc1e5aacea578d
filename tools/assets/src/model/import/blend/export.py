"""Runs inside Blender: exports a .blend file as model.glb, and describes it in report.json."""

import json
import os
import sys

import bpy

source, folder = sys.argv[sys.argv.index("--") + 1:][:2]
saved_by = int(sys.argv[-1])
report = {"version": bpy.app.version[0] * 100 + bpy.app.version[1]}


def unlink_pictures():
    """Pictures in files of their own are converted once for all models, so a numbered stand-in is exported."""
    paths = []
    for image in list(bpy.data.images):
        if image.source == "FILE" and not image.packed_file and image.filepath:
            path = image.filepath.replace("\\", "/")
            if image.library and path.startswith("//"):
                path = os.path.dirname(image.library.filepath.replace("\\", "/")) + path[1:]
            image.user_remap(bpy.data.images.new(f"linked-picture-{len(paths)}-", 1, 1, alpha=True))
            paths.append(path)
    return paths


def export():
    bpy.ops.wm.open_mainfile(filepath=source, load_ui=False, use_scripts=False)
    report["libraries"] = [library.filepath for library in bpy.data.libraries]
    report["missing"] = [path for path in report["libraries"] if not os.path.exists(bpy.path.abspath(path))]
    report["pictures"] = unlink_pictures()
    # The exporter's options come and go between releases.
    known = bpy.ops.export_scene.gltf.get_rna_type().properties.keys()
    wanted = {"export_apply": True, "use_renderable": True, "use_active_scene": True}
    options = {name: value for name, value in wanted.items() if name in known}
    bpy.ops.export_scene.gltf(filepath=os.path.join(folder, "model.glb"), export_format="GLB", **options)


try:
    # An older Blender may crash on a newer file, or lose parts of it without a word.
    if saved_by <= report["version"]:
        import numpy

        # Exporters before 3.5 use a name that NumPy 1.24 dropped.
        vars(numpy).setdefault("bool", bool)
        export()
except Exception as error:
    report["error"] = (str(error).strip().splitlines() or [repr(error)])[-1]
with open(os.path.join(folder, "report.json"), "w") as file:
    json.dump(report, file)
