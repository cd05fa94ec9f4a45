# renderers: forward_plus, gl_compatibility
extends TestCase
## `write_multimesh`, with real renderers: the headless one keeps no instances.

const Space := preload("res://headless/index/space.gd")

var spaces := [Space.new(false), Space.new(true)]


func test_transforms_are_written_and_colours_are_kept() -> void:
	for s in spaces:
		for has_colors in [false, true]:
			var index = s.row(3)
			var wall: int = index.add_oriented_box(s.pose(0.5, 7, 8), s.at(1, 1, 1))
			var multimesh := MultiMesh.new()
			multimesh.transform_format = MultiMesh.TRANSFORM_3D if s.is_3d else MultiMesh.TRANSFORM_2D
			multimesh.use_colors = has_colors
			multimesh.use_custom_data = has_colors
			multimesh.mesh = QuadMesh.new()
			multimesh.instance_count = 2
			if has_colors:
				multimesh.set_instance_color(1, Color.RED)
				multimesh.set_instance_custom_data(1, Color.BLUE)
			var read := multimesh.get_instance_transform if s.is_3d else multimesh.get_instance_transform_2d
			for ids in [[2, wall], [], [wall], [0, 1, wall]]:
				index.write_multimesh(multimesh, ids)
				check_equal(range(multimesh.visible_instance_count).map(read), ids.map(index.get_transform))
			if has_colors:
				check_equal([1, 2].map(multimesh.get_instance_color), [Color.RED, Color.WHITE])
				check_equal(multimesh.get_instance_custom_data(1), Color.BLUE)
