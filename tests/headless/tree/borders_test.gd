# physics: GodotPhysics3D, Jolt Physics
extends TestCase
## Outlines and faces as collision shapes, in chunks.

const Space := preload("space.gd")


func test_a_box_slides_along_an_outline_across_cells_values_and_chunks() -> void:
	var tree: QuadTree = Space.new(2).new_tree(256.0, 9)
	tree.fill_box(Rect2(-256, 13, 512, 100), 1)
	tree.fill_box(Rect2(-37, 13, 71, 9), 2)
	check_equal(tree.gen_outline(tree.cell_box(tree.root)).size(), 8)
	var ground := StaticBody2D.new()
	for x in range(-256, 256, 64):
		var shape := ConcavePolygonShape2D.new()
		shape.segments = tree.gen_outline(Rect2(x, -256, 64, 512))
		ground.shape_owner_add_shape(ground.create_shape_owner(ground), shape)
	var body := CharacterBody2D.new()
	body.shape_owner_add_shape(body.create_shape_owner(body), RectangleShape2D.new())
	body.position = Vector2(-200, 0)
	await _slide(ground, body, Vector2(600, 300))
	check_near(body.position, Vector2(200, 3), 1.0)


func test_a_box_slides_along_faces_across_cells_values_and_chunks() -> void:
	var tree: OcTree = Space.new(3).new_tree(32.0, 6)
	tree.fill_box(AABB(Vector3(-32, -9, -7), Vector3(64, 8, 14)), 1)
	tree.fill_box(AABB(Vector3(-5, -3, -1), Vector3(9, 2, 3)), 2)
	check_equal(tree.gen_faces(tree.cell_box(tree.root)).size(), 36)
	var ground := StaticBody3D.new()
	for x in range(-32, 32, 8):
		var shape := ConcavePolygonShape3D.new()
		shape.set_faces(tree.gen_faces(AABB(Vector3(x, -32, -32), Vector3(8, 64, 64))))
		ground.shape_owner_add_shape(ground.create_shape_owner(ground), shape)
	var body := CharacterBody3D.new()
	body.shape_owner_add_shape(body.create_shape_owner(body), BoxShape3D.new())
	body.position = Vector3(-10, -0.4, 0)
	await _slide(ground, body, Vector3(30, -10, 0))
	check_near(body.position, Vector3(10, -0.5, 0), 0.1)

	var down := PhysicsRayQueryParameters3D.create(Vector3(3.3, 5, 4.1), Vector3(3.3, -5, 4.1))
	down.hit_back_faces = false
	var hit := ground.get_world_3d().direct_space_state.intersect_ray(down)
	check_near([hit.get("position"), hit.get("normal")], [Vector3(3.3, -1, 4.1), Vector3.UP], 1e-3)


func _slide(ground: Node, body: Node, velocity: Variant) -> void:
	add_child(ground)
	add_child(body)
	await physics_frames(2)
	for _step in 40:
		body.velocity = velocity
		body.move_and_slide()
