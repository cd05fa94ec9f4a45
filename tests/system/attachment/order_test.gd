extends TestCase
## `Attachment::on_base` lends an attachment for as long as the object's Rust part lives. That is sound only while the
## Rust part is dropped first. If a new gdext or engine fails this test, `on_base` must go.


func test_the_rust_part_is_dropped_before_its_attachment():
	var probe = Probe.new()
	probe.attach()
	probe.attach()
	check_equal(Probe.take_dropped(), [])
	probe = null
	check_equal(Probe.take_dropped(), ["Rust part", "attachment"])


func test_the_order_holds_for_a_scripted_object_on_another_thread():
	var script = GDScript.new()
	script.source_code = "extends Probe"
	script.reload()
	var holder = [script.new()]
	holder[0].attach()
	var thread = Thread.new()
	thread.start(func(): holder.clear())
	thread.wait_to_finish()
	check_equal(Probe.take_dropped(), ["Rust part", "attachment"])
