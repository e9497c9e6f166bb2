<root BTCPP_format="4">
    <TreeNodesModel>
        <Condition ID="Defaults">
            <inout_port name="both" type="int" default="-1"/>
            <input_port name="status" type="BT::NodeStatus" default="FAILURE"/>
            <input_port name="object" type="farm::Spot" default=""/>
            <input_port name="speed" type="double" default="0.500000">In m/s</input_port>
            <input_port name="key" type="farm::Spot" default="{home}"/>
            <input_port name="turn" type="float" default="-1.570796"/>
            <input_port name="rows" type="int" default="12">How many</input_port>
            <input_port name="mask" type="int" default="16"/>
            <input_port name="looks_like_default" type="std::string">north</input_port>
            <input_port name="raw" type="std::string" default="a\b">Größe</input_port>
            <input_port name="far" type="double" default="inf"/>
            <input_port name="cut" type="int" default="2"/>
            <input_port name="crop" type="farm::Crop" default="json:4"/>
            <input_port name="on" type="bool" default="true"/>
            <output_port name="result" type="int" default="{=}"/>
            <input_port name="empty" type="std::string" default="">None</input_port>
            <input_port name="off" type="bool" default="false"/>
            <input_port name="whole" type="double" default="2.000000"/>
            <input_port name="text" type="int" default="7"/>
        </Condition>
        <Action ID="Drive">
            <input_port name="limit" type="float"/>
            <input_port name="wheel_3" type="float"/>
            <output_port name="wheel_1" type="int">Replaced</output_port>
            <input_port name="wheel_0" type="float"/>
        </Action>
        <Action ID="GivenPorts">
            <input_port name="only" type="int"/>
        </Action>
        <Decorator ID="Pass">
            <input_port name="label" type="std::string"/>
        </Decorator>
        <Control ID="Switch7">
            <input_port name="case_5" type="std::string"/>
            <input_port name="case_7" type="std::string"/>
            <input_port name="case_4" type="std::string"/>
            <input_port name="case_6" type="std::string"/>
            <input_port name="case_3" type="std::string"/>
            <input_port name="case_2" type="std::string"/>
            <input_port name="case_1" type="std::string"/>
            <input_port name="variable" type="std::string"/>
        </Control>
        <Action ID="Types">
            <output_port name="pointer" type="farm::Spot*"/>
            <input_port name="untyped" type="BT::AnyTypeAllowed"/>
            <input_port name="any" type="BT::Any"/>
            <output_port name="spot" type="farm::Spot"/>
            <input_port name="code" type="unsigned short"/>
            <input_port name="wide" type="long long"/>
            <input_port name="stamp" type="long"/>
            <inout_port name="weights" type="std::vector&lt;double, std::allocator&lt;double&gt; &gt;">In "kg" &amp; &lt;g&gt;</inout_port>
            <input_port name="size" type="unsigned long"/>
            <input_port name="count" type="unsigned int"/>
            <input_port name="byte" type="unsigned char"/>
            <output_port name="shared" type="std::shared_ptr&lt;farm::Spot const&gt;"/>
            <output_port name="row" type="std::vector&lt;farm::Spot, std::allocator&lt;farm::Spot&gt; &gt;"/>
            <input_port name="wait" type="std::chrono::milliseconds"/>
            <input_port name="crop" type="farm::Crop"/>
        </Action>
    </TreeNodesModel>
</root>
