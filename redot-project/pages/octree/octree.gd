extends Node3D
## Draws an OcTree that is split round a knot of points, and picks its smallest leaf under the mouse.

const TITLE: String = "Octree"
const KEYS: String = "Mouse: pick a leaf   Up, Down: depth   Space: balance"

const POINT_COUNT := 1500

var tree := OcTree.new()
var picked: OcTreeOctant
var is_balanced := false

var _points := PackedVector3Array()

@onready var _pivot: Node3D = %Pivot
@onready var _camera: Camera3D = %Camera
@onready var _lines: MeshInstance3D = %Lines
@onready var _dots: MeshInstance3D = %Points
@onready var _highlight: MeshInstance3D = %Picked


func _ready() -> void:
	for index: int in POINT_COUNT:
		var turn := TAU * index / POINT_COUNT
		_points.append(Vector3(0.6 + 0.3 * cos(3.0 * turn), 0.55 * sin(3.0 * turn), 0).rotated(Vector3.UP, 2.0 * turn))
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = _points
	_dots.mesh = _to_mesh(Mesh.PRIMITIVE_POINTS, arrays)

	tree.root = OcTreeOctant.new()
	tree.maximum_depth = 5
	_split()


func _process(delta: float) -> void:
	_pivot.rotate_y(0.15 * delta)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		_pick((event as InputEventMouseMotion).position)
		return
	if event.is_action_pressed("ui_up"):
		tree.maximum_depth = mini(tree.maximum_depth + 1, 8)
	elif event.is_action_pressed("ui_down"):
		tree.maximum_depth = maxi(tree.maximum_depth - 1, 0)
	elif event.is_action_pressed("ui_select"):
		is_balanced = not is_balanced
	else:
		return
	_split()


func get_statistics() -> String:
	return "%d cells, depth %d%s" % [tree.cell_count(), tree.find_depth(), ", balanced" if is_balanced else ""]


func _split() -> void:
	tree.merge_cell(tree.root)
	tree.split_on_points(_points)
	if is_balanced:
		tree.balance()
	_lines.mesh = _to_mesh(Mesh.PRIMITIVE_LINES, tree.gen_arrays())
	_highlight.hide()


func _pick(screen_point: Vector2) -> void:
	picked = null
	var origin := _camera.project_ray_origin(screen_point)
	for leaf: OcTreeOctant in tree.cells_that_intersect_ray(origin, _camera.project_ray_normal(screen_point)):
		if picked == null or leaf.span < picked.span:
			picked = leaf
	_highlight.visible = picked != null
	if picked:
		_highlight.position = picked.center
		_highlight.scale = Vector3.ONE * 2.0 * picked.span


func _to_mesh(primitive: Mesh.PrimitiveType, arrays: Array) -> ArrayMesh:
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(primitive, arrays)
	return mesh
