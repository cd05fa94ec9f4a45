extends RefCounted
## Plants forests, rocks and meadows on a terrain. Each kind is one CdlodScatter.

const Trees := preload("trees.gd")
const Undergrowth := preload("undergrowth.gd")

const PLANT: Shader = preload("plant.gdshader")
const LEAVES: Shader = preload("leaves.gdshader")
## The terrain's built-in layers, as bits.
const GRASS := 1
const ROCK := 2
const SOIL := 8
## The physics layer of trunks, besides the first.
const TRUNKS := 4

var trees: Array[CdlodScatter] = []
var rocks: CdlodScatter
var _terrain: CdlodTerrain
var _materials: Array[ShaderMaterial] = []


func _init(terrain: CdlodTerrain, tree_reach: float) -> void:
	_terrain = terrain
	var leafy := _material(LEAVES, 0.0012)
	leafy.set_shader_parameter("sprays", Trees.sprays())
	var woody := _material(PLANT, 0.0012)
	_add_trees("Spruces", Trees.spruce(leafy, woody), 0.008, 220.0, tree_reach)
	_add_trees("Birches", Trees.birch(leafy, woody), 0.0012, 90.0, tree_reach / 2.0)
	_add_rocks()
	var blades := _material(PLANT, 0.7)
	_add_meadow("Grass", Undergrowth.grass(blades), 7.0, 0.25, [18.0, 60.0])
	_add_meadow("Buttercups", Undergrowth.flowers(blades, Color(1.0, 0.85, 0.2)), 0.25, 1.0, [45.0])
	_add_meadow("Daisies", Undergrowth.flowers(blades, Color(0.95, 0.93, 1.0)), 0.15, 1.0, [45.0])


## 0 is still air, and 1 a breeze.
func set_wind(wind: float) -> void:
	for material: ShaderMaterial in _materials:
		material.set_shader_parameter("wind", wind)


func _add_trees(title: String, meshes: Array[Mesh], density: float, wood_size: float, reach: float) -> void:
	var scatter := _add(title, meshes, density, [80.0, 350.0, reach])
	scatter.clumping = 1.0
	scatter.clump_size = wood_size
	scatter.scale_range = Vector2(0.55, 1.35)
	scatter.color_variation = 0.5
	scatter.sink = 0.3
	scatter.shadow_distance = 500.0
	var trunk := CylinderShape3D.new()
	trunk.radius = 0.35
	trunk.height = 10.0
	scatter.collision_shape = trunk
	scatter.collision_offset = Vector3.UP * 5.0
	scatter.collision_layer = 1 | TRUNKS
	trees.append(scatter)


func _add_rocks() -> void:
	rocks = _add("Rocks", Undergrowth.rock(), 0.002, [70.0, 400.0])
	rocks.on_layers = GRASS | ROCK | SOIL
	rocks.slope_range = Vector2(0.0, 40.0)
	rocks.clumping = 1.0
	rocks.clump_size = 25.0
	rocks.scale_range = Vector2(0.3, 1.8)
	rocks.align_to_ground = 1.0
	rocks.color_variation = 0.15
	rocks.collision_shape = rocks.meshes[1].create_convex_shape()


func _add_meadow(title: String, meshes: Array[Mesh], density: float, clumping: float, reach: Array[float]) -> void:
	var scatter := _add(title, meshes, density, reach)
	scatter.clumping = clumping
	scatter.clump_size = 9.0
	scatter.scale_range = Vector2(0.7, 1.3)
	scatter.align_to_ground = 0.4
	scatter.color_variation = 0.3
	scatter.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF


func _add(title: String, meshes: Array[Mesh], density: float, distances: Array[float]) -> CdlodScatter:
	var scatter := CdlodScatter.new()
	scatter.name = title
	scatter.seed = _terrain.get_child_count()
	scatter.meshes = meshes
	scatter.distances = distances
	scatter.density = density
	scatter.on_layers = GRASS
	_terrain.add_child(scatter)
	return scatter


func _material(shader: Shader, sway: float) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = shader
	material.set_shader_parameter("sway", sway)
	_materials.append(material)
	return material
