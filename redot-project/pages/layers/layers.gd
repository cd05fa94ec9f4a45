extends Node3D
## Textured layers, placed by slope and height, and a road painted over them.

const TITLE: String = "Layers"
const KEYS: String = "1 to 5: views   T: textures or none   Click: paint cobbles\n" + World.Traveller.KEYS

const World := preload("res://common/world.gd")
const TextureMaker := preload("texture_maker.gd")

## Each view's place, with its height over the ground, and its pitch and heading in degrees.
const VIEWS: Array[Array] = [
	[Vector3(14, 2, 24), Vector2(-12, 0)],
	[Vector3(0, 50, 60), Vector2(-12, 0)],
	[Vector3(0, 2000, 0), Vector2(-27, 0)],
	[Vector3(-71, 6, 882), Vector2(-8, 265)],
	[Vector3(1300, 2, 800), Vector2(0, -100)],
]
const ROAD_POINTS := 80
## Among the built-in four, these are rock and soil.
const COBBLES := 1
const EARTH := 3

var _layers: Array[CdlodLayer] = []

@onready var world: World = $World


func _ready() -> void:
	_add_layer("grass", TextureMaker.Kind.GRASS, 2.0)
	_add_layer("cobbles", TextureMaker.Kind.COBBLES, 2.2).detiling = 0.0
	_lay(_add_layer("heath", TextureMaker.Kind.GRASS, 2.0), Vector2(0, 33), 620.0).color = Color(1.15, 0.95, 0.95)
	_lay(_add_layer("earth", TextureMaker.Kind.EARTH, 3.0), Vector2(31, 90))
	_lay(_add_layer("scree", TextureMaker.Kind.SCREE, 3.0), Vector2(35, 90))
	_lay(_add_layer("rock", TextureMaker.Kind.ROCK, 7.0), Vector2(40, 90)).roughness = 0.85
	_lay(_add_layer("snow", TextureMaker.Kind.SNOW, 5.0), Vector2(0, 42), 950.0).roughness = 0.6
	world.terrain.heightmap = CdlodHeightmap.from_endless_noise()
	world.terrain.layer_resolution = TextureMaker.SIDE
	world.terrain.ground_layers = _layers
	_build_road()
	show_view(0)


func _unhandled_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	var mouse := event as InputEventMouse
	if mouse != null and mouse.button_mask & MOUSE_BUTTON_MASK_LEFT:
		var camera := world.traveller.camera
		var hit := world.terrain.raycast(camera.global_position, camera.project_ray_normal(mouse.position), 500.0)
		if hit != null:
			world.terrain.paint(hit.position, 2.0, COBBLES)
	elif key != null and key.pressed and not key.echo:
		if key.keycode == KEY_T:
			world.terrain.ground_layers = [] if world.terrain.ground_layers else _layers
		elif key.keycode >= KEY_1 and key.keycode < KEY_1 + VIEWS.size():
			show_view(key.keycode - KEY_1)


func show_view(index: int) -> void:
	var place: Vector3 = VIEWS[index][0]
	var angles: Vector2 = VIEWS[index][1]
	var traveller := world.traveller
	traveller.cruising_height = place.y - traveller.camera.position.y
	world.terrain.origin_cell = Vector2i.ZERO
	traveller.arrive(place)
	traveller.mode = World.Traveller.Mode.FLYING
	traveller.rotation_degrees.y = angles.y
	traveller.camera.rotation_degrees.x = angles.x


func get_statistics() -> String:
	var layer := world.terrain.get_layer_at(world.traveller.position)
	var height := world.traveller.get_clearance() + world.traveller.camera.position.y
	var names: Array = ["grass", "rock", "snow", "soil"]
	if world.terrain.ground_layers:
		names = _layers.map(func(each: CdlodLayer) -> String: return each.resource_name)
	return "%.0f m above %s" % [height, names[layer] if layer >= 0 else "nothing"]


func _add_layer(layer_name: String, kind: TextureMaker.Kind, size: float) -> CdlodLayer:
	var layer := CdlodLayer.new()
	layer.resource_name = layer_name
	layer.size = size
	add_child(TextureMaker.new(layer, kind))
	_layers.append(layer)
	return layer


## Has the terrain lay it by itself, on these slopes in degrees and above a height.
func _lay(layer: CdlodLayer, slopes: Vector2, lowest := -INF) -> CdlodLayer:
	layer.automatic = true
	layer.slope_range = slopes
	layer.height_range = Vector2(lowest, INF)
	return layer


func _build_road() -> void:
	var points := PackedVector3Array()
	for index: int in ROAD_POINTS:
		var point := Vector3(14.0 * sin(0.16 * index) + 4.0, 0.0, 60.0 - 5.0 * index)
		points.append(point + Vector3.UP * world.terrain.get_height(point))
	world.terrain.carve_path(points, 5.0, 4.0, EARTH)
	world.terrain.carve_path(points, 2.6, 1.0, COBBLES)
