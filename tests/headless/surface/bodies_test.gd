# physics: GodotPhysics3D, Jolt Physics
extends TestCase

const Grounds := preload("grounds.gd")


func add_walker(terrain: CdlodTerrain, point: Vector2) -> CharacterBody3D:
	var walker := CharacterBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = CapsuleShape3D.new()
	shape.position.y = 1.0
	walker.add_child(shape)
	walker.position = Grounds.place_of(terrain, point)
	walker.position.y = terrain.get_height(walker.position) + 0.1
	add_child(walker)
	return walker


## The seam at 256 is also one between bodies. One path runs along it, and one over the corner of four.
func test_a_character_crosses_seams_without_a_bump() -> void:
	for place: Transform3D in [Transform3D.IDENTITY, Grounds.odd_place()]:
		var terrain := Grounds.add_terrain(
			self, Grounds.map_of(Vector2i(300, 300), func(x, z): return x * 0.1 + z * 0.05), place
		)
		terrain.heightmap.set_region(Rect2i(280, 230, 1, 1), [NAN])
		for path in [
			[Vector2(251, 240.3), Vector2.RIGHT], [Vector2(256, 251), Vector2.DOWN], [Vector2(260, 260), -Vector2.ONE]
		]:
			var walker := add_walker(terrain, path[0])
			var heading := (
				(Grounds.place_of(terrain, path[0] + path[1]) - Grounds.place_of(terrain, path[0])).normalized()
			)
			var clearances := []
			for frame in 150:
				await physics_frames()
				var before := walker.position
				walker.velocity = heading * 6.0 + Vector3.DOWN * (0.0 if walker.is_on_floor() else 1.0)
				walker.move_and_slide()
				if frame > 15:
					check(walker.is_on_floor())
					check_near(walker.get_floor_normal(), terrain.get_normal(walker.position), 0.1)
					check_near((walker.position - before).dot(heading), 0.1, 0.01)
					clearances.append(walker.position.y - terrain.get_height(walker.position))
			check(clearances.max() - clearances.min() < 0.01, "%s to %s" % [clearances.min(), clearances.max()])
			walker.free()
		terrain.free()


func test_a_character_meets_the_terrain_node() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(9))
	var walker := add_walker(terrain, Vector2(4.2, 4.3))
	await physics_frames()
	check_equal(walker.move_and_collide(Vector3.DOWN).get_collider(), terrain)


func test_a_ball_falls_through_a_hole_and_not_beside_it() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(9))
	terrain.heightmap.set_region(Rect2i(4, 4, 1, 1), [NAN])
	var over := Grounds.add_ball(self, Vector3(0, 1, 0), 0.3)
	var beside := Grounds.add_ball(self, Vector3(2.5, 1, 2.2), 0.3)
	await physics_frames(90)
	check(over.position.y < -3.0)
	check_near(beside.position.y, 0.3, 0.03)


func test_a_sleeping_ball_falls_into_a_new_crater() -> void:
	var terrain := Grounds.add_terrain(self, Grounds.flat(65), Grounds.odd_place())
	var ball := Grounds.add_ball(self, terrain.position + Vector3(0, 0.5, 0))
	for change: Callable in [terrain.sculpt.bind(terrain.position, 8.0, -2.0), terrain.set_height_scale.bind(2.0)]:
		await physics_frames(5)
		ball.sleeping = true
		await physics_frames(5)
		change.call()
		await physics_frames(120)
		check_near(ball.position.y, terrain.get_height(ball.position) + 0.5, 0.2)
