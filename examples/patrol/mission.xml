<root BTCPP_format="4">
  <BehaviorTree ID="Mission">
    <ReactiveSequence name="Alive">
      <Heartbeat/>
      <ReactiveFallback name="Choose">
        <Sequence name="Recharge">
          <BatteryLow below="30"/>
          <Drive name="Dock" goal="charger"/>
        </Sequence>
        <Repeat name="Patrol" num_cycles="-1">
          <Sequence name="Round">
            <Drive name="ToGate" goal="gate"/>
            <Drive name="ToYard" goal="yard"/>
            <Drive name="ToHall" goal="hall"/>
          </Sequence>
        </Repeat>
      </ReactiveFallback>
    </ReactiveSequence>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="Heartbeat"/>
    <Condition ID="BatteryLow">
      <input_port name="below" type="double">A charge in percent</input_port>
    </Condition>
    <Action ID="Drive">
      <input_port name="goal" type="std::string"/>
    </Action>
  </TreeNodesModel>
</root>
