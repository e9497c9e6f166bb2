<root BTCPP_format="4">
  <BehaviorTree ID="Patrol">
    <ReactiveFallback name="Choose">
      <Sequence name="Recharge">
        <IsBatteryLow min_battery="0.5"/>
        <RecoveryNode name="GetHome" number_of_retries="10">
          <DockRobot dock_id="home"/>
          <SubTree ID="Recover"/>
        </RecoveryNode>
        <WaitUntil name="UntilFull">
          <Inverter>
            <IsBatteryLow min_battery="0.95"/>
          </Inverter>
        </WaitUntil>
        <UndockRobot/>
        <AlwaysFailure name="BackToWork"/>
      </Sequence>
      <Repeat num_cycles="-1">
        <SequenceWithMemory name="Round">
          <SubTree ID="Visit" name="Kitchen" goal="0;map;9;1;0;0;0;0;1"/>
          <SubTree ID="Visit" name="Store" goal="0;map;9;3.5;0;0;0;0;1"/>
          <SubTree ID="Visit" name="Lobby" goal="0;map;1;3.5;0;0;0;0;1"/>
        </SequenceWithMemory>
      </Repeat>
    </ReactiveFallback>
  </BehaviorTree>

  <BehaviorTree ID="Visit">
    <Sequence>
      <RecoveryNode name="GetThere" number_of_retries="10">
        <NavigateToPose goal="{goal}"/>
        <SubTree ID="Recover"/>
      </RecoveryNode>
      <Spin name="LookAround" spin_dist="3.14" is_recovery="false"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Recover">
    <Sequence>
      <Wait wait_duration="2"/>
      <ClearEntireCostmap service_name="global_costmap/clear_entirely_global_costmap"/>
    </Sequence>
  </BehaviorTree>
</root>
