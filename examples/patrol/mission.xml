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
</root>
