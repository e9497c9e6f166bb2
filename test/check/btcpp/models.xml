<root BTCPP_format="4">
  <TreeNodesModel>
    <Action ID="Use">
      <input_port name="int" type="int"/>
      <input_port name="count" type="unsigned int"/>
      <input_port name="real" type="double"/>
      <input_port name="flag" type="bool"/>
      <input_port name="text" type="std::string"/>
      <input_port name="list" type="std::vector&lt;int&gt;"/>
      <input_port name="pose" type="Pose"/>
      <input_port name="any"/>
    </Action>
    <Action ID="Make">
      <output_port name="int" type="int32_t"/>
      <output_port name="real" type="double"/>
      <output_port name="text" type="std::string"/>
      <output_port name="path" type="nav::Path"/>
    </Action>
    <Action ID="arm.Move"/>
    <Condition ID="Ok"/>
    <Decorator ID="Gate"/>
    <Control ID="Pipe"/>
  </TreeNodesModel>
</root>
