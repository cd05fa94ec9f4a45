extends Node3D
## A town that is nothing but an OcTree's values. A drone flies between its buildings, and through the holes that you
## blast in them.

const TITLE: String = "Octree"
const KEYS: String = "Left mouse: blast a hole   Right mouse: move the goal   Space: show cells"

const TOWN := AABB(Vector3(-64, 0, -64), Vector3(128, 128, 128))
const SOLID := 1
const BLAST_RADIUS := 6.0
const DRONE_RADIUS := 1.2
const DRONE_SPEED := 14.0

var tree := OcTree.new()
var goal := Vector3(-58, 22, 50)
## The drone's whole way, from where it was when that was found.
var path := PackedVector3Array()

var _next_turn := 0

@onready var drone: Node3D = %Drone
@onready var _pivot: Node3D = %Pivot
@onready var _camera: Camera3D = %Camera
@onready var _town: MeshInstance3D = %Town
@onready var _cells: MeshInstance3D = %Cells
@onready var _trail: MultiMeshInstance3D = %Trail


func _ready() -> void:
	tree.root = OcTreeOctant.new()
	tree.root.center = TOWN.get_center()
	tree.root.span = TOWN.size.x / 2.0
	tree.maximum_depth = 7
	tree.fill_box(AABB(TOWN.position, Vector3(128, 4, 128)), SOLID)
	var random := RandomNumberGenerator.new()
	random.seed = 3
	for x: int in range(-52, 50, 22):
		for z: int in range(-52, 50, 22):
			var size := Vector3(random.randi_range(10, 16), random.randi_range(14, 42), random.randi_range(10, 16))
			tree.fill_box(AABB(Vector3(x, 0, z), size), SOLID)
	_draw_town()
	_find_path()


func _process(delta: float) -> void:
	_pivot.rotate_y(0.05 * delta)
	if _next_turn < path.size():
		drone.position = drone.position.move_toward(path[_next_turn], DRONE_SPEED * delta)
		_next_turn += int(drone.position == path[_next_turn])
	elif not path.is_empty():
		goal = path[0]
		_find_path()


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if event.is_action_pressed("ui_select"):
		_cells.visible = not _cells.visible
		_draw_town()
	if click == null or not click.pressed:
		return
	var hit := tree.raycast(_camera.project_ray_origin(click.position), _camera.project_ray_normal(click.position))
	if hit and click.button_index == MOUSE_BUTTON_LEFT:
		tree.fill_ball(hit.position, BLAST_RADIUS, 0)
		_draw_town()
		_find_path()
	elif hit and click.button_index == MOUSE_BUTTON_RIGHT:
		goal = hit.position + hit.normal * 2.0 * DRONE_RADIUS
		_find_path()


func get_statistics() -> String:
	return "%d cells; %s" % [tree.cell_count(), "%d turns" % (path.size() - 2) if path else "no way to the goal"]


func _draw_town() -> void:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	surface.set_smooth_group(-1)
	for corner: Vector3 in tree.gen_faces(TOWN):
		surface.set_color(Color.DARK_SLATE_GRAY.lerp(Color.WHEAT, (corner.y - 4.0) / 38.0))
		surface.add_vertex(corner)
	surface.generate_normals()
	_town.mesh = surface.commit()
	if _cells.visible:
		var lines := ArrayMesh.new()
		lines.add_surface_from_arrays(Mesh.PRIMITIVE_LINES, tree.gen_arrays())
		_cells.mesh = lines


func _find_path() -> void:
	path = tree.find_path(drone.position, goal, DRONE_RADIUS)
	_next_turn = 1
	var beads := PackedVector3Array()
	for turn: int in range(1, path.size()):
		for step: int in ceili(path[turn - 1].distance_to(path[turn])):
			beads.append(path[turn - 1].move_toward(path[turn], step))
	_trail.multimesh.instance_count = beads.size()
	for bead: int in beads.size():
		_trail.multimesh.set_instance_transform(bead, Transform3D(Basis(), beads[bead]))
