extends Node3D
## A character on the terrain. A click fells a tree, or finds the ground with an exact ray and digs a crater there;
## drawing, collision and the grass follow by themselves, so balls roll in.

const TITLE: String = "Walk"
const KEYS: String = (
	"W A S D: walk   Space: jump   Right drag: look   Click: fell a tree, or blast a crater   B: roll a ball"
	+ "   K: save   L: load"
)

const Flora := preload("res://common/flora/flora.gd")
const BALL: PackedScene = preload("ball.tscn")
const MAX_BALLS := 40
const CRATER_RADIUS := 5.0
const SOIL_LAYER := 3
const SAVED_GAME := "user://walk.save"

var craters := 0
var flora: Flora
## The ground before any crater.
var _level: CdlodHeightmap

@onready var terrain: CdlodTerrain = $Terrain
@onready var walker: CharacterBody3D = $Walker
@onready var balls: Node3D = $Balls
@onready var _camera: Camera3D = $Walker/Head/Arm/Camera
@onready var _dust: CPUParticles3D = $Dust


func _ready() -> void:
	flora = Flora.new(terrain, 1500.0)
	set_heightmap(CdlodHeightmap.from_noise(Vector2i(1025, 1025), 7))
	_stand_at(Vector3(-112, 0, -306))
	for trees: CdlodScatter in flora.trees:
		trees.paint(walker.to_global(Vector3.FORWARD * 10.0), 30.0, 0.0)


func _physics_process(_delta: float) -> void:
	# Only the ground near these is solid, which keeps collision cheap on a map of any size.
	terrain.collision_targets.assign([walker] + balls.get_children())
	var ground := terrain.get_height(walker.position)
	var is_buried := walker.position.y < ground - 0.2
	if is_buried:
		# A crater's rim has risen round the walker's feet.
		walker.position.y = ground
	elif is_nan(ground) and walker.velocity.y < -30.0:
		_stand_at(Vector3.ZERO)


func _unhandled_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	if event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT:
		shoot(_camera.project_ray_origin(event.position), _camera.project_ray_normal(event.position))
	elif event is InputEventKey:
		match event.physical_keycode:
			KEY_B:
				roll_ball()
			KEY_K:
				save_game()
			KEY_L:
				load_game()


func set_heightmap(map: CdlodHeightmap) -> void:
	_level = map
	terrain.heightmap = map.derived()
	_camera.far = maxf(4000.0, (Vector2(map.get_size()) * map.cell_size).length())
	_stand_at(Vector3.ZERO)


func get_statistics() -> String:
	return "%d craters, %d balls, at a height of %.1f m" % [craters, balls.get_child_count(), walker.position.y]


## Fells the first tree along a ray, unless it meets the ground first.
func shoot(origin: Vector3, direction: Vector3) -> void:
	var ground := terrain.raycast(origin, direction)
	var end := ground.position if ground != null else origin + direction * 200.0
	var query := PhysicsRayQueryParameters3D.create(origin, end, Flora.TRUNKS)
	var trunk := get_world_3d().direct_space_state.intersect_ray(query)
	if not trunk.is_empty():
		var trees: CdlodScatter = trunk.collider
		fell(trees, trees.get_hit_instance(trunk.rid, trunk.shape), direction)
	elif ground != null:
		blast(ground.position)


## Takes a tree out of its scatter, and lets an ordinary mesh fall in its place.
func fell(trees: CdlodScatter, id: int, direction: Vector3) -> void:
	if not trees.has_instance(id):
		return
	var tree := MeshInstance3D.new()
	tree.mesh = trees.meshes[0]
	tree.transform = trees.get_instance_transform(id)
	trees.remove_instance(id)
	add_child(tree)
	var fallen := tree.basis.rotated(Vector3.UP.cross(direction).normalized(), 1.5)
	var fall := tree.create_tween().set_trans(Tween.TRANS_CUBIC).set_ease(Tween.EASE_IN)
	fall.tween_property(tree, "basis", fallen, 2.0)
	fall.tween_property(tree, "position:y", tree.position.y - 5.0, 6.0)
	fall.tween_callback(tree.queue_free)


## All that has changed is a few bytes from the map, and a few from each kind of tree.
func save_game() -> void:
	var file := FileAccess.open(SAVED_GAME, FileAccess.WRITE)
	file.store_var(terrain.heightmap.get_edits())
	for trees: CdlodScatter in flora.trees:
		file.store_var(trees.get_edits())
	file.store_var(walker.position)


func load_game() -> void:
	var file := FileAccess.open(SAVED_GAME, FileAccess.READ)
	var map := _level.derived()
	if file != null and map.apply_edits(file.get_var()):
		terrain.heightmap = map
		for trees: CdlodScatter in flora.trees:
			trees.apply_edits(file.get_var())
		_stand_at(file.get_var())


func blast(point: Vector3) -> void:
	var radius := maxf(CRATER_RADIUS, terrain.heightmap.cell_size.length() * 1.5)
	# A wide, low heap with a pit in it leaves a rim.
	terrain.sculpt(point, radius * 1.5, radius * 0.2)
	terrain.sculpt(point, radius, radius * -0.6)
	# Plants grow only on the grass layer.
	terrain.paint(point, radius * 1.7, SOIL_LAYER)
	craters += 1
	_dust.position = point
	_dust.restart()


## Sends a ball towards the latest crater, or straight ahead.
func roll_ball() -> void:
	if balls.get_child_count() >= MAX_BALLS:
		balls.get_child(0).free()
	var aim := _dust.position - walker.position if craters > 0 else walker.basis.z * -10.0
	var heading := Vector3(aim.x, 0.0, aim.z).normalized()
	var ball: RigidBody3D = BALL.instantiate()
	ball.position = walker.position + heading * 1.5
	ball.position.y = maxf(terrain.get_height(ball.position), walker.position.y) + 0.8
	ball.linear_velocity = heading * clampf(aim.length(), 4.0, 20.0)
	balls.add_child(ball)


func _stand_at(point: Vector3) -> void:
	var height := terrain.get_height(point)
	walker.position = Vector3(point.x, 0.0 if is_nan(height) else height + 0.3, point.z)
	walker.velocity = Vector3.ZERO
	terrain.update_collision()
