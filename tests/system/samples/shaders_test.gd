extends TestCase
# renderers: forward_plus, mobile, gl_compatibility


func test_every_shader_draws_a_terrain_or_over_one() -> void:
	var viewport := SubViewport.new()
	viewport.size = Vector2i(64, 64)
	viewport.transparent_bg = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(viewport)
	var terrain := CdlodTerrain.new()
	terrain.heightmap = CdlodHeightmap.from_noise(Vector2i(65, 65))
	viewport.add_child(terrain)
	var camera := Camera3D.new()
	viewport.add_child(camera)
	camera.rotation_degrees.x = -90
	camera.position.y = terrain.get_height(Vector3.ZERO) + 10
	var water := MeshInstance3D.new()
	water.mesh = PlaneMesh.new()
	water.mesh.size = Vector2(64, 64)
	water.position.y = camera.position.y - 1
	viewport.add_child(water)

	for file: String in DirAccess.get_files_at("res://samples"):
		if file.ends_with(".gdshader"):
			var material := ShaderMaterial.new()
			material.shader = load("res://samples/" + file)
			water.visible = (
				"ground.gdshaderinc" in material.shader.code or "scatter.gdshaderinc" in material.shader.code
			)
			terrain.visible = not water.visible
			if water.visible:
				water.material_override = material
				terrain.bind_material(material)
			else:
				terrain.material = material
			var picture: Image = await capture(viewport)
			check(picture.get_pixel(32, 32).a > 0.5 if water.visible else not picture.detect_alpha(), file)
