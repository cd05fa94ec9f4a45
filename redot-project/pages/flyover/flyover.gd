extends Node3D
## A flight round a CdlodTerrain, with its levels of detail, its triangles, and its patches as ordinary meshes.

const TITLE: String = "Fly-over"
const KEYS: String = "L: level colours   M: morph   F: wireframe   P: build_meshes patches   " + Flight.KEYS

const Flight := preload("flight.gd")
const PATCH_SHADER := preload("patch.gdshader")
const VIEW_KEYS: Dictionary = {
	KEY_L: CdlodTerrain.DEBUG_VIEW_LEVELS,
	KEY_M: CdlodTerrain.DEBUG_VIEW_MORPH,
	KEY_F: CdlodTerrain.DEBUG_VIEW_WIREFRAME,
}
## Maps with less relief than this share of their width are exaggerated up to it.
const LEAST_RELIEF := 0.09

@onready var terrain: CdlodTerrain = $Terrain
@onready var patches: Node3D = $Patches
@onready var camera: Flight = $Camera


func _ready() -> void:
	set_heightmap(CdlodHeightmap.from_noise(Vector2i(1025, 1025), 1))


func _unhandled_key_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if not key.pressed or key.echo:
		return
	if key.keycode == KEY_P:
		_show_patches(terrain.visible)
	elif key.keycode in VIEW_KEYS:
		var view: int = VIEW_KEYS[key.keycode]
		terrain.debug_view = CdlodTerrain.DEBUG_VIEW_NONE if terrain.debug_view == view else view
		_show_patches(false)


## Shows any map, and fits the flight, the shadows and the haze to its size.
func set_heightmap(map: CdlodHeightmap) -> void:
	var extent := Vector2(map.get_size() - Vector2i.ONE) * map.cell_size
	var width := sqrt(extent.x * extent.y)
	var heights := map.get_height_range() if map.get_height_range().is_finite() else Vector2.ZERO
	var relief := heights.y - heights.x

	terrain.heightmap = map
	terrain.height_scale = maxf(1.0, LEAST_RELIEF * width / relief) if relief > 0.0 else 1.0
	# The engine's shadows and depth are at their best within some kilometres, so every map is shown at one size.
	terrain.scale = Vector3.ONE * 1000.0 / width
	terrain.position.y = -heights.x * terrain.height_scale * terrain.scale.y
	patches.transform = terrain.transform
	camera.start_tour(terrain, extent * terrain.scale.x, relief * terrain.height_scale * terrain.scale.y)
	_show_patches(false)


func get_statistics() -> String:
	if not terrain.visible:
		return (
			"%d meshes, built for where the camera was: blue is crisp, orange has morphed" % patches.get_child_count()
		)
	var stats := terrain.get_stats()
	var figures := [stats.patches, stats.triangles, stats.update_usec, terrain.height_scale]
	return "%d patches   %d triangles   %d µs to update   heights x %.1f" % figures


## Swaps the terrain's own drawing for the meshes of `build_meshes`, or back.
func _show_patches(is_on: bool) -> void:
	terrain.visible = not is_on
	for old: Node in patches.get_children():
		old.free()
	if not is_on:
		return
	camera.is_touring = false
	var squares := terrain.select(camera.global_position)
	var meshes := terrain.build_meshes(camera.global_position)
	for index: int in squares.size():
		var material := ShaderMaterial.new()
		material.shader = PATCH_SHADER
		material.set_shader_parameter("morph", squares[index].morph)
		var instance := MeshInstance3D.new()
		instance.mesh = meshes[index]
		instance.material_override = material
		patches.add_child(instance)
